package pumphouse.connectors.objects;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Parcel;
import pumphouse.formats.RecordEncoder;
import pumphouse.formats.RowWriter;
import pumphouse.rows.Batch;
import pumphouse.rows.Schema;

/** How the rows of a parcel are laid out in an object. */
enum ObjectFormat {
    JSON(".jsonl"),
    CSV(".csv"),
    PARQUET(".parquet"),
    BYTES(""),
    LINES("");

    private final String extension;

    ObjectFormat(String extension) {
        this.extension = extension;
    }

    static ObjectFormat named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    String extension() {
        return extension;
    }

    /** Whether it holds records and nothing about them, as Firehose's objects do. */
    boolean isBare() {
        return this == BYTES || this == LINES;
    }

    void write(Cargo cargo, Parcel parcel, OutputStream out) throws IOException {
        if (isBare()) {
            RecordEncoder records = cargo.encoder("json");
            for (int row = 0; row < parcel.size(); row++) {
                out.write(records.encode(parcel.rows(), row));
                if (this == LINES) {
                    out.write('\n');
                }
            }
            return;
        }
        Schema schema = cargo.raw() ? RawArchive.SCHEMA : cargo.schema();
        Batch rows = cargo.raw() ? RawArchive.rowsOf(parcel) : parcel.rows();
        if (this == PARQUET) {
            ParquetFiles.write(schema, rows, out);
        } else {
            RowWriter writer = RowWriter.of(this == CSV ? RowWriter.Format.CSV : RowWriter.Format.JSONL, schema, out);
            writer.write(rows);
            writer.finish();
        }
    }
}
