package pumphouse.sql.redshift;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import pumphouse.sql.Names;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/**
 * A materialized view as an application: a source of raw records, Redshift's columns over that, and the view itself.
 *
 * <p>A view that reads {@code refresh_time} has the reference table {@link #REFRESH_TABLE}, whose one row says when its
 * last refresh began. A record that came later than that was taken as it arrived.
 */
public final class Translation {
    /** It is deployed as JSON, with the milliseconds since 1970 in the field {@code began}. */
    public static final String REFRESH_TABLE = "$refresh";

    static final String STREAM_VIEW = "$stream";
    static final String REFRESH_TIME = "refresh_time";
    static final List<String> STREAM_COLUMNS = List.of(
            "approximate_arrival_timestamp",
            "partition_key",
            "shard_id",
            "sequence_number",
            "kinesis_data",
            REFRESH_TIME);

    private static final String SOURCE = """
            CREATE SOURCE "$records" (data VARBINARY) WITH (stream = %s, format = 'bytes');
            CREATE VIEW "$stream" AS SELECT
                APPROXIMATE_ARRIVAL_TIME AS "approximate_arrival_timestamp",
                PARTITION_KEY::VARCHAR(256) AS "partition_key",
                SHARD_ID::CHAR(20) AS "shard_id",
                SEQUENCE_NUMBER::VARCHAR(128) AS "sequence_number",
                data AS "kinesis_data"%s;
            """;
    private static final String UNTIMED = "\n  FROM \"$records\"";
    private static final String TIMED = """
            ,
                GREATEST(APPROXIMATE_ARRIVAL_TIME, TO_TIMESTAMP(began)) AS "refresh_time"
              FROM "$records" CROSS JOIN "$refresh";
            CREATE REFERENCE TABLE "$refresh" (began BIGINT) WITH (format = 'json')""";

    private final SqlText application;
    private final NavigableMap<Integer, Span> origins = new TreeMap<>();
    private final QueryRewriter.Findings findings;

    /** Throws {@link SqlException} for a query that cannot be translated. One that can may yet fail to compile. */
    public Translation(Located name, ViewQuery query, Inputs inputs) {
        findings = new QueryRewriter.Findings();
        Fragment select = QueryRewriter.rewrite(query, inputs, findings).sql();
        StringBuilder sql = new StringBuilder(
                SOURCE.formatted(Names.literal(findings.stream), findings.readsRefreshTime ? TIMED : UNTIMED));
        origins.put(0, name.span());
        sql.append("CREATE MATERIALIZED VIEW ")
                .append(Fragment.quoted(name.value()))
                .append(" AS\n ");
        for (Fragment piece : select.pieces()) {
            origins.put(sql.append(' ').length(), piece.origin());
            sql.append(piece.text().strip());
        }
        application = new SqlText("view.sql", sql.append(";\n").toString());
    }

    public SqlText application() {
        return application;
    }

    public boolean readsRefreshTime() {
        return findings.readsRefreshTime;
    }

    public String stream() {
        return findings.stream;
    }

    /** The user's words for a place in {@link #application}. */
    public Span origin(Span generated) {
        return requireNonNull(origins.floorEntry(generated.start())).getValue();
    }
}
