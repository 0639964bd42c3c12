package pumphouse.runtime.server;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import pumphouse.log.NewRecord;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.runtime.connect.ConnectorStatus;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;

/** The built-in stream {@code pumphouse_status}: a row for each application, every few seconds, for alerts to read. */
public final class StatusStream {
    static final String NAME = "pumphouse_status";
    public static final Duration INTERVAL = Duration.ofSeconds(10);

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Schema COLUMNS = Schema.of(
            new Field("application", SqlType.VARCHAR),
            new Field("state", SqlType.VARCHAR),
            new Field("problem", SqlType.VARCHAR),
            new Field("lag_ms", SqlType.BIGINT),
            new Field("connector_lag_ms", SqlType.BIGINT),
            new Field("connector_problem", SqlType.VARCHAR),
            new Field("rows_in", SqlType.BIGINT),
            new Field("errors", SqlType.BIGINT),
            new Field("late_rows", SqlType.BIGINT),
            new Field("state_bytes", SqlType.BIGINT),
            new Field("disk_free_bytes", SqlType.BIGINT));

    private StatusStream() {}

    static List<RecordField> fields(Span where) {
        return COLUMNS.fields().stream()
                .map(field -> new RecordField(field, new Located(field.name(), where), null, false))
                .toList();
    }

    /** Writes nothing unless the stream exists, which it does once an application reads it. */
    public static void publish(StreamLog log, Supplier<List<ApplicationStatus>> statuses) {
        log.stream(NAME).ifPresent(stream -> {
            List<NewRecord> records = statuses.get().stream()
                    .map(status -> new NewRecord(status.name(), row(status, log.freeBytes())))
                    .toList();
            Writes.await(log.commit(new Transaction().append(stream, records)));
        });
    }

    private static byte[] row(ApplicationStatus status, long freeBytes) {
        List<ApplicationStatus.Stage> stages = Stream.concat(status.sources().stream(), status.pumps().stream())
                .toList();
        ObjectNode row = JSON.createObjectNode()
                .put("application", status.name())
                .put("state", status.state().name())
                .put("problem", status.problem())
                .put("lag_ms", status.lagMillis())
                .put(
                        "connector_lag_ms",
                        status.connectors().stream()
                                .mapToLong(ConnectorStatus::lagMillis)
                                .max()
                                .orElse(0))
                .put(
                        "connector_problem",
                        status.connectors().stream()
                                .filter(connector -> connector.problem() != null)
                                .map(connector -> connector.name() + ": " + connector.problem())
                                .findFirst()
                                .orElse(null))
                .put(
                        "rows_in",
                        status.sources().stream()
                                .mapToLong(stage -> stage.counts().rowsIn())
                                .sum())
                .put(
                        "errors",
                        stages.stream()
                                .mapToLong(stage -> stage.counts().errors())
                                .sum())
                .put(
                        "late_rows",
                        stages.stream()
                                .mapToLong(stage -> stage.counts().late())
                                .sum())
                .put(
                        "state_bytes",
                        stages.stream()
                                .mapToLong(ApplicationStatus.Stage::stateBytes)
                                .sum())
                .put("disk_free_bytes", freeBytes);
        return row.toString().getBytes(StandardCharsets.UTF_8);
    }
}
