package pumphouse.runtime.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import pumphouse.connectors.StartPoint;
import pumphouse.engine.ErrorOrigin;
import pumphouse.log.Log;
import pumphouse.log.LogReader;
import pumphouse.log.LogRecord;
import pumphouse.log.NewRecord;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.StreamInfo;
import pumphouse.log.Transaction;
import pumphouse.log.Writes;
import pumphouse.rows.RowException;
import pumphouse.sql.plan.Plan;

/**
 * Puts rows of an application's durable {@code error_stream} back in, through its control stream. A cursor that is
 * committed with them sees to it that no row is put back twice. One that fails again is a new error, after the cursor.
 */
record ErrorReplays(Log log, Program program) {
    private static final ObjectMapper JSON = new ObjectMapper();
    static final int PAGE_RECORDS = 1_000;
    static final long PAGE_BYTES = 8 << 20;
    private static final int MOST_REASONS = 1_000;

    static String cursorKey(String application) {
        return "replayed/" + application;
    }

    /** Replays every error that is in the log now, and that no earlier call has seen. */
    ReplayReport replayAll() {
        Registry registry = new Registry(log);
        String key = cursorKey(program.name());
        StreamInfo errors = registry.ensureStream(Registry.outputStream(program.name(), Plan.ERROR_STREAM));
        StreamInfo control = registry.ensureStream(Registry.controlStream(program.name()));
        long end = log.head().position();
        LogReader reader = log.reader(
                List.of(errors),
                log.value(key).map(stored -> ByteBuffer.wrap(stored).getLong()).orElse(control.id()));
        Map<String, String> skipped = new LinkedHashMap<>();
        int replayed = 0;
        while (reader.position() < end) {
            List<NewRecord> again = new ArrayList<>();
            for (LogRecord record : reader.next(end, PAGE_RECORDS, PAGE_BYTES)) {
                Optional<ReplayedError> error = parse(record);
                if (error.isPresent() && error.get().fits(program)) {
                    again.add(new NewRecord("", error.get().encode()));
                } else if (skipped.size() < MOST_REASONS) {
                    skipped.put(
                            SequenceNumbers.of(record),
                            error.isPresent()
                                    ? "The application no longer reads such a row there"
                                    : "The row was late, was refused by a connector, or was made by the pump in which it failed");
                }
            }
            Writes.await(log.commit(new Transaction()
                    .append(control, again)
                    .put(
                            key,
                            ByteBuffer.allocate(Long.BYTES)
                                    .putLong(reader.position())
                                    .array())));
            replayed += again.size();
        }
        return new ReplayReport(replayed, skipped);
    }

    /** The name and the message of an error that {@link #parse} takes. */
    static RowException reasonOf(LogRecord record) {
        JsonNode row = rowOf(record);
        return new RowException(
                Stream.of(RowException.Kind.values())
                        .filter(kind ->
                                kind.label().equals(row.path("ERROR_NAME").asText()))
                        .findFirst()
                        .orElseThrow(),
                row.path("MESSAGE").asText());
    }

    /** Empty for an error that cannot be replayed. */
    static Optional<ReplayedError> parse(LogRecord record) {
        Optional<ErrorOrigin> origin = ReplayedError.originOf(record.partitionKey());
        if (origin.isEmpty() || record.rowtime() == NewRecord.NO_ROWTIME) {
            return Optional.empty();
        }
        JsonNode row = rowOf(record);
        long rowtime = StartPoint.parse(row.path("DATA_ROWTIME").asText())
                .map(StartPoint::time)
                .orElse(record.rowtime());
        return Optional.of(new ReplayedError(
                row.path("PUMP_NAME").asText(),
                origin.get(),
                rowtime,
                HexFormat.of().parseHex(row.path("DATA_ROW").asText())));
    }

    private static JsonNode rowOf(LogRecord record) {
        try {
            return JSON.readTree(record.data());
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }
}
