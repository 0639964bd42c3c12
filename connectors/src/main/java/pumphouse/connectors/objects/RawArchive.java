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

/**
 * The stored format of a raw archive: the columns of {@link Cargo#RECORDS}, between one that holds the format's version and
 * one that holds {@link Parcel#follows}. By the last, a reader can tell that a file is missing.
 */
final class RawArchive {
    static final long FORMAT_VERSION = 1;
    static final String VERSION_COLUMN = "pumphouse_archive";

    static final Schema SCHEMA = Schema.of(new Field(VERSION_COLUMN, SqlType.INTEGER))
            .concat(Cargo.RECORDS.schema())
            .concat(Schema.of(new Field("follows", SqlType.BIGINT)));

    private RawArchive() {}

    static Batch rowsOf(Parcel parcel) {
        return new Batch(parcel.size(), List.of(repeated(FORMAT_VERSION, parcel)))
                .with(parcel.rows().columns())
                .with(List.of(repeated(parcel.follows(), parcel)));
    }

    private static WordColumn repeated(long value, Parcel parcel) {
        long[] values = new long[parcel.size()];
        Arrays.fill(values, value);
        return new WordColumn(values);
    }
}
