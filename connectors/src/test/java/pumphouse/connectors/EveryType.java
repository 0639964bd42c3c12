package pumphouse.connectors;

import java.time.Instant;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.Schema;

/** A stream with a column of each type, and two rows for it: one of awkward values and one of NULLs. */
public final class EveryType {
    public static final String STREAM = """
            CREATE STREAM s (id INTEGER, flag BOOLEAN, tiny TINYINT, big BIGINT, price DECIMAL(19,2), single REAL,
                ratio DOUBLE, code CHAR(3), "a ""b`; --?" VARCHAR, bytes VARBINARY, born DATE, wakes TIME, seen TIMESTAMP,
                place GEO_POINT);
            """;

    public static final String TEXT = "'; DROP TABLE t; \\ \"é😀\n";

    private EveryType() {}

    public static Batch rows(Bench bench) {
        Schema schema = bench.plan(STREAM).streamSchemas().get("S");
        Object[] nulls = new Object[schema.size()];
        nulls[0] = 2L;
        return new BatchBuilder(schema, 2)
                .add(
                        1L,
                        1L,
                        -128L,
                        Long.MIN_VALUE,
                        Long.MAX_VALUE,
                        Double.doubleToLongBits(0.1f),
                        Double.doubleToLongBits(0.1 + 0.2),
                        "abc",
                        TEXT,
                        new byte[] {'h', 'i'},
                        Instant.parse("1500-02-03T00:00:00Z").toEpochMilli(),
                        86_399_999L,
                        Instant.parse("2021-03-28T02:30:00.123Z").toEpochMilli(),
                        new GeoPoint(40.758, -73.9855))
                .add(nulls)
                .build();
    }
}
