package pumphouse.cli;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import pumphouse.runtime.application.UsageException;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;
import pumphouse.sql.plan.StreamDefinition;

/** Picks the stream whose rows {@code run} prints. */
final class OutputChoice {
    private OutputChoice() {}

    /** The stream called {@code asked}; with no name, the one that the application plainly exists to produce. */
    static String of(Plan plan, @Nullable String asked) {
        Set<String> all = plan.streamSchemas().keySet();
        if (asked != null) {
            return Names.match(asked, all).orElseThrow(() -> UsageException.unknown("stream", asked, all));
        }
        List<String> made = plan.streams().stream().map(StreamDefinition::name).toList();
        return Names.match(Plan.DESTINATION, made).orElseGet(() -> onlyEnd(plan));
    }

    private static String onlyEnd(Plan plan) {
        Set<String> read = new HashSet<>();
        plan.streams()
                .forEach(stream ->
                        stream.pumps().forEach(pump -> pump.query().scans().forEach(scan -> read.add(scan.stream()))));
        List<String> candidates = plan.streams().stream()
                .filter(stream -> !stream.pumps().isEmpty())
                .map(StreamDefinition::name)
                .toList();
        if (candidates.isEmpty()) {
            candidates = plan.sources().stream().map(Source::name).toList();
        }
        candidates = prefer(
                candidates,
                name -> plan.sinks().stream().anyMatch(sink -> sink.stream().equals(name)));
        candidates = prefer(candidates, name -> !read.contains(name));
        if (candidates.size() > 1) {
            throw new UsageException("The application has several outputs. Name one with --output: "
                    + String.join(", ", candidates) + ".");
        }
        return candidates.get(0);
    }

    private static List<String> prefer(List<String> names, Predicate<String> better) {
        List<String> preferred = names.stream().filter(better).toList();
        return preferred.isEmpty() ? names : preferred;
    }
}
