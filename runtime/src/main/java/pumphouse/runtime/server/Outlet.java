package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Sink;
import pumphouse.sql.text.Located;

/**
 * How the rows of one in-application stream become records of a durable stream.
 *
 * @param name the sink's; for a stream that is kept because nothing else takes it, the stream's
 * @param schema the stream's, under the names that records give its columns
 */
record Outlet(String name, String stream, String target, String format, Schema schema) {
    /** Each sink; {@code error_stream}; and each alert or stream whose rows would otherwise go nowhere. */
    static List<Outlet> of(String application, Plan plan, Host host, List<String> warnings) {
        Map<String, Schema> schemas = plan.streamSchemas();
        List<Outlet> outlets = new ArrayList<>();
        for (Sink sink : plan.sinks()) {
            Optional<Located> connector = StreamNames.otherConnector(sink.options());
            if (connector.isEmpty()) {
                outlets.add(of(sink, requireNonNull(schemas.get(sink.stream())), host));
            } else if (connector.get().value().equalsIgnoreCase("lambda")) {
                warnings.add("The server calls no Lambda. The rows of %s are kept in the stream %s instead."
                        .formatted(sink.stream(), Registry.outputStream(application, sink.stream())));
                outlets.add(kept(application, sink.stream(), schemas));
            } else {
                throw StreamNames.unavailable(connector.get());
            }
        }
        Set<String> taken = plan.streams().stream()
                .flatMap(stream -> stream.pumps().stream())
                .flatMap(pump -> pump.query().scans())
                .map(PlanNode.Scan::stream)
                .collect(Collectors.toCollection(HashSet::new));
        plan.sinks().forEach(sink -> taken.add(sink.stream()));
        plan.tables().forEach(table -> taken.add(table.feed()));
        plan.streams().stream()
                .filter(stream -> !taken.contains(stream.name()))
                .forEach(stream -> outlets.add(kept(application, stream.name(), schemas)));
        outlets.add(kept(application, Plan.ERROR_STREAM, schemas));
        return outlets.stream().distinct().toList();
    }

    /** Whether this is the application's own record of its errors, rather than a sink's copy. */
    boolean keepsErrorsOf(String application) {
        return target.equals(Registry.outputStream(application, Plan.ERROR_STREAM));
    }

    private static Outlet kept(String application, String stream, Map<String, Schema> schemas) {
        return new Outlet(
                stream,
                stream,
                Registry.outputStream(application, stream),
                "json",
                requireNonNull(schemas.get(stream)));
    }

    private static Outlet of(Sink sink, Schema schema, Host host) {
        Options options = sink.options();
        boolean folded =
                options.choice("names", "typed", "folded").orElse("typed").equals("folded");
        List<Field> fields = IntStream.range(0, schema.size())
                .mapToObj(index -> folded
                        ? schema.field(index)
                        : new Field(sink.spellings().get(index), schema.type(index)))
                .toList();
        return new Outlet(
                sink.name(),
                sink.stream(),
                StreamNames.of(options, host),
                options.choice("format", "json", "csv").orElse("json"),
                new Schema(fields));
    }
}
