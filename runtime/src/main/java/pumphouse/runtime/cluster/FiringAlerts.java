package pumphouse.runtime.cluster;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.formats.RecordDecoder;
import pumphouse.log.LogRecord;
import pumphouse.log.Page;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.rows.Batch;
import pumphouse.rows.Field;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/**
 * Which keys of an alert are firing. That state is inside Flink, so a job also writes each alert's changes to a hidden
 * stream, and a server that is asked folds those that it has not yet seen.
 */
final class FiringAlerts {
    /** Starts the name of every such stream. */
    static final String STREAMS = StreamInfo.HIDDEN + "alerts/";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Span NOWHERE = new Span(new SqlText("", ""), 0, 0);
    private static final long PAGE_BYTES = 1 << 20;

    private final StreamLog log;
    private final Map<Long, Fold> folds = new ConcurrentHashMap<>();

    FiringAlerts(StreamLog log) {
        this.log = log;
    }

    /** Its columns go by their places: its keys, its state and its message. */
    static List<String> columnsOf(StreamDefinition alert) {
        return IntStream.range(0, alert.schema().size())
                .mapToObj(index -> "c" + index)
                .toList();
    }

    /** A row for each key that is firing: the alert's columns, and then when it fired. */
    Batch of(StreamDefinition alert, StreamInfo changes) {
        folds.keySet().removeIf(id -> log.streams().stream().noneMatch(stream -> stream.id() == id));
        List<String> columns = columnsOf(alert);
        List<LogRecord> firing =
                folds.computeIfAbsent(changes.id(), id -> new Fold()).advance(changes, columns);
        List<RecordField> fields = IntStream.range(0, columns.size())
                .mapToObj(index -> new RecordField(
                        new Field(columns.get(index), alert.schema().type(index)),
                        new Located(columns.get(index), NOWHERE),
                        null,
                        false))
                .toList();
        Set<Integer> all = IntStream.range(0, fields.size()).boxed().collect(Collectors.toSet());
        return RecordDecoder.of(new RecordLayout(fields, new Options(Map.of(), NOWHERE)), all)
                .decode(firing.stream().map(LogRecord::data).toList(), index -> alert.name())
                .records()
                .rows()
                .with(List.of(new WordColumn(
                        firing.stream().mapToLong(LogRecord::rowtime).toArray())));
    }

    private final class Fold {
        private final Map<ObjectNode, LogRecord> firing = new LinkedHashMap<>();
        private long position;

        synchronized List<LogRecord> advance(StreamInfo changes, List<String> columns) {
            for (boolean caughtUp = false; !caughtUp; ) {
                Page page = log.read(changes, 0, position, Integer.MAX_VALUE, PAGE_BYTES);
                page.records().forEach(change -> take(change, columns.subList(columns.size() - 2, columns.size())));
                position = page.through();
                caughtUp = page.caughtUp();
            }
            return List.copyOf(firing.values());
        }

        private void take(LogRecord change, List<String> stateAndMessage) {
            try {
                ObjectNode row = JSON.readValue(change.data(), ObjectNode.class);
                boolean fires = row.path(stateAndMessage.get(0)).asText().equals("firing");
                firing.compute(row.remove(stateAndMessage), (key, before) -> fires ? change : null);
            } catch (IOException damaged) {
                throw new UncheckedIOException(damaged);
            }
        }
    }
}
