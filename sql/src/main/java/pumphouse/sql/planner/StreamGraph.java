package pumphouse.sql.planner;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Schema;
import pumphouse.sql.Names;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.plan.StreamDefinition.Pump;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Which pumps write and read which streams. */
final class StreamGraph {
    private record Writer(Pump pump, Name name, Set<String> reads) {}

    private record Node(Schema schema, List<Writer> writers) {}

    private final Map<String, Node> streams = new LinkedHashMap<>();
    private final Map<String, BitSet> columnsRead = new HashMap<>();

    /** Returns whether the stream is new. */
    boolean declare(String stream, Schema schema) {
        return streams.putIfAbsent(stream, new Node(schema, new ArrayList<>())) == null;
    }

    /** Adds a writer of a declared stream. {@code reads} has the columns that it reads of each stream. */
    void add(String stream, Pump pump, Name name, Map<String, BitSet> reads) {
        requireNonNull(streams.get(stream)).writers().add(new Writer(pump, name, reads.keySet()));
        reads.forEach((read, columns) ->
                columnsRead.computeIfAbsent(read, first -> new BitSet()).or(columns));
    }

    /** Null if no pump reads the stream. */
    @Nullable
    BitSet columnsRead(String stream) {
        return columnsRead.get(stream);
    }

    /** Each stream after all that its pumps read. */
    List<StreamDefinition> inOrder() {
        Map<String, StreamDefinition> ordered = new LinkedHashMap<>();
        for (String stream : streams.keySet()) {
            visit(stream, new LinkedHashSet<>(), ordered);
        }
        return List.copyOf(ordered.values());
    }

    private void visit(String stream, Set<String> path, Map<String, StreamDefinition> ordered) {
        Node node = streams.get(stream);
        if (node == null || ordered.containsKey(stream)) {
            return;
        }
        path.add(stream);
        for (Writer writer : node.writers()) {
            for (String read : writer.reads()) {
                if (path.contains(read)) {
                    throw cycle(writer.name(), path.stream().dropWhile(other -> !other.equals(read)));
                }
                visit(read, path, ordered);
            }
        }
        path.remove(stream);
        List<Pump> pumps = node.writers().stream().map(Writer::pump).toList();
        ordered.put(stream, new StreamDefinition(stream, node.schema(), pumps));
    }

    private static SqlException cycle(Name pump, Stream<String> members) {
        return new SqlException(
                ErrorCode.CYCLE,
                pump.span(),
                "Pump " + pump + " sends rows round in a circle, through "
                        + Wording.list(members.map(Names::quote).toList(), "and"),
                "No stream may feed itself. Insert into a new stream instead.");
    }
}
