package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Settings;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Sink;

/**
 * How the rows of one in-application stream become records of a durable stream.
 *
 * @param name the sink's; for a stream that is kept because nothing else takes it, the stream's
 * @param schema the stream's, under the names that records give its columns
 */
public record Outlet(String name, String stream, String target, String format, Schema schema) {
    /** Each sink of rows to a durable stream; {@code error_stream}; and each alert or stream whose rows would otherwise go nowhere. */
    static List<Outlet> of(String application, Plan plan, Host host) {
        Map<String, Schema> schemas = plan.streamSchemas();
        List<Outlet> outlets = new ArrayList<>();
        for (Sink sink : plan.sinks()) {
            Settings settings = new Settings(sink.options(), host);
            if (Dispatch.of(sink, plan, host).isEmpty()) {
                outlets.add(new Outlet(
                        sink.name(),
                        sink.stream(),
                        StreamNames.of(sink.options(), host),
                        settings.get(CommonOptions.RECORD_FORMAT),
                        Cargo.of(sink, plan, settings).schema()));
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
    public boolean keepsErrorsOf(String application) {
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
}
