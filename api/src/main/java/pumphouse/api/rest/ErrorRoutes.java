package pumphouse.api.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import pumphouse.log.Bookmark;
import pumphouse.log.LogRecord;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.StreamReader;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.Inspection;
import pumphouse.runtime.server.Inspection.Replayability;
import pumphouse.runtime.server.ReplayReport;
import pumphouse.runtime.watch.NewestRecords;

/** An application's {@code error_stream}, and its replay. */
record ErrorRoutes(StreamLog log, ApplicationControl applications) {
    private static final int MOST_ERRORS = 1_000;
    private static final long PAGE_BYTES = 4 << 20;

    /** A page, oldest first. */
    Future<Void> list(Call call) {
        return call.answerWith(200, () -> {
            boolean newest = call.flag("newest", false);
            call.expectOnly("newest", "limit", "after");
            if (newest && call.parameter("after").isPresent()) {
                throw RestException.invalid("after", "Give either after or newest");
            }
            int limit = (int) Call.number("limit", call.parameter("limit").orElse("100"), 1, MOST_ERRORS);
            StreamInfo stream = log.stream(
                            ApplicationRoutes.find(applications, call.name()).errorStream())
                    .orElse(null);
            if (stream == null) {
                return describe(call.name(), List.of(), Bookmark.START);
            } else if (newest) {
                NewestRecords last = NewestRecords.of(log, stream, null, limit, PAGE_BYTES);
                return describe(call.name(), last.records(), last.reached().end());
            }
            StreamReader reader = log.reader(
                    stream, Call.bookmark("after", call.parameter("after").orElse("0"), log.end(stream)));
            List<LogRecord> records = reader.next(Bookmark.END, limit, PAGE_BYTES);
            return describe(call.name(), records, reader.bookmark());
        });
    }

    Future<Void> replay(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly();
            ReplayReport report = applications.replayErrors(call.name());
            ObjectNode answer = Json.object().put("replayed", report.replayed());
            report.skipped().forEach(answer.putObject("skipped")::put);
            return answer;
        });
    }

    private ObjectNode describe(String application, List<LogRecord> records, Bookmark next) {
        Function<LogRecord, Replayability> replayability = applications
                .inspect(application)
                .map(Inspection::replayability)
                .orElse(error -> Replayability.IMPOSSIBLE);
        ObjectNode answer = Json.object();
        ArrayNode errors = answer.putArray("errors");
        for (LogRecord record : records) {
            ObjectNode error = errors.addObject()
                    .put("sequence_number", SequenceNumbers.of(record))
                    .put("time", Json.time(record.logTime()))
                    .put("replayable", replayability.apply(record) == Replayability.PENDING)
                    .put("replayed", replayability.apply(record) == Replayability.DONE);
            try {
                JsonNode row = Json.MAPPER.readTree(record.data());
                JsonNode hex = row.path("DATA_ROW");
                error.put(
                                "data",
                                hex.isTextual()
                                        ? new String(HexFormat.of().parseHex(hex.asText()), StandardCharsets.UTF_8)
                                        : null)
                        .set("row", row);
            } catch (IOException | IllegalArgumentException putByAProducer) {
                error.putNull("data").put("row", record.data());
            }
        }
        return next.positions().size() == 1 ? answer.put("next", next.in(0)) : answer.put("next", next.toString());
    }
}
