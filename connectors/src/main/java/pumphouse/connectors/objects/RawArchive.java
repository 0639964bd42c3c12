package pumphouse.connectors.objects;

import java.util.Arrays;
import java.util.List;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Parcel;
import pumphouse.rows.Batch;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;

/** The stored format of a raw archive: the columns of {@link Cargo#RECORDS}, after one that holds the format's version. */
final class RawArchive {
    static final long FORMAT_VERSION = 1;
    static final String VERSION_COLUMN = "pumphouse_archive";

    private static final Schema VERSION = Schema.of(new Field(VERSION_COLUMN, SqlType.INTEGER));
    static final Schema SCHEMA = VERSION.concat(Cargo.RECORDS.schema());

    private RawArchive() {}

    static Batch rowsOf(Parcel parcel) {
        long[] versions = new long[parcel.size()];
        Arrays.fill(versions, FORMAT_VERSION);
        return new Batch(parcel.size(), List.of(new WordColumn(versions)))
                .with(parcel.rows().columns());
    }
}
