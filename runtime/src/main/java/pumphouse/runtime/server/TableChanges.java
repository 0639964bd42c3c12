package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import pumphouse.engine.Part;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.plan.Table;

/**
 * What a new generation does to an application's tables.
 *
 * @param filled the placements that are new, and are filled from the retained log before they are shown
 * @param losses for each storage whose rows would not all survive, why
 * @param warnings each ready to print
 */
public record TableChanges(
        List<Placement> placements, List<Placement> filled, Map<String, String> losses, List<String> warnings) {
    /** The tables of a generation that begins with no state, so that no row of {@code previous} may stay. */
    public static TableChanges afresh(
            StreamLog log, Program program, Map<String, Long> startAfter, List<Placement> previous) {
        return afresh(log, program, startAfter, previous, Map.of());
    }

    /** As above. With anything {@code archived}, as in {@link Backfill#reach}, the tables are filled before they are shown. */
    static TableChanges afresh(
            StreamLog log,
            Program program,
            Map<String, Long> startAfter,
            List<Placement> previous,
            Map<String, Long> archived) {
        Planner planner = new Planner(log, program, startAfter, archived, !archived.isEmpty());
        program.plan().tables().forEach(planner::replace);
        previous.forEach(lost -> planner.lose(lost, "would start again, empty"));
        return planner.changes;
    }

    /** {@code kept} is as in {@link Changes#kept}. */
    static TableChanges following(
            StreamLog log,
            Program program,
            Map<String, Long> startAfter,
            Map<String, Long> archived,
            Compilation old,
            Set<Part> kept,
            boolean sameText) {
        return follow(new Planner(log, program, startAfter, archived, true), old, kept, sameText);
    }

    /** As {@link #following}, for a runner that cannot fill a table from the log: a new one takes the rows from now on. */
    public static TableChanges withoutPast(
            StreamLog log, Program program, Compilation old, Set<Part> kept, boolean sameText) {
        return follow(new Planner(log, program, Map.of(), Map.of(), false), old, kept, sameText);
    }

    private static TableChanges follow(Planner planner, Compilation old, Set<Part> kept, boolean sameText) {
        Map<String, Placement> previous = new LinkedHashMap<>();
        old.stored().tables().forEach(placement -> previous.put(placement.table(), placement));
        for (Table table : planner.program.plan().tables()) {
            Placement before = previous.remove(table.name());
            if (before == null) {
                planner.replace(table);
            } else if (!table.isView() || (old.compiled().isEmpty() && sameText)) {
                planner.followTable(table, before);
            } else {
                Optional<ViewFeed> oldFeed = old.compiled()
                        .flatMap(last ->
                                ViewFeed.of(last.plan(), before.in(last.plan()).table()));
                planner.followView(table, before, oldFeed, kept);
            }
        }
        previous.values().forEach(lost -> planner.lose(lost, "would be removed"));
        return planner.changes;
    }

    private static final class Planner {
        final TableChanges changes =
                new TableChanges(new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>(), new ArrayList<>());

        private final StreamLog log;
        private final Program program;
        private final Map<String, Long> startAfter;
        private final Map<String, Long> archived;
        private final boolean fills;

        Planner(
                StreamLog log,
                Program program,
                Map<String, Long> startAfter,
                Map<String, Long> archived,
                boolean fills) {
            this.archived = archived;
            this.log = log;
            this.program = program;
            this.startAfter = startAfter;
            this.fills = fills;
        }

        /** A table's rows stay whatever its pumps become. */
        void followTable(Table table, Placement before) {
            List<String> columns = columnsOf(table);
            List<String> added = new ArrayList<>(columns);
            added.removeAll(before.columns());
            if (columns.containsAll(before.columns())
                    && added.stream().noneMatch(column -> column.startsWith("key "))) {
                keep(table, before, slots(before, before.columns(), columns));
            } else {
                lose(before, "would be made anew, since it does more than gain a column");
                replace(table);
            }
        }

        void followView(Table view, Placement before, Optional<ViewFeed> oldFeed, Set<Part> kept) {
            ViewFeed feed = ViewFeed.of(program.plan(), view).orElseThrow();
            Map<String, Long> reach = reach(view);
            // What was a table has rows from pumps that are gone.
            boolean logIsWhole = fills && before.columns().stream().allMatch(column -> column.startsWith("view "));
            for (Map.Entry<String, Long> since : before.since().entrySet()) {
                logIsWhole &= reach.getOrDefault(since.getKey(), Long.MAX_VALUE) <= since.getValue();
            }
            ViewFeed old = oldFeed.filter(last -> feed.extendsFeed(last, kept)).orElse(null);
            boolean gains = old != null && !old.extendsFeed(feed, kept);
            if (old == null || (gains && logIsWhole)) {
                if (!logIsWhole) {
                    lose(
                            before,
                            fills
                                    ? "would be rebuilt from the log, which no longer holds all of its input"
                                            + (archived.isEmpty() ? "" : ", and nor does the archive")
                                    : "would start again, empty");
                }
                loseToRetention(view, before);
                replace(view);
                return;
            }
            if (gains) {
                changes.warnings.add("The view " + view.name() + " keeps its rows. "
                        + (fills
                                ? "The log no longer holds all of its input, so what it gains may cover"
                                : "What it gains covers")
                        + " only the records from now on.");
            }
            keep(view, before, slots(before, old.columns(), feed.columns()));
        }

        void replace(Table table) {
            List<String> columns = columnsOf(table);
            String storage = "t" + UUID.randomUUID().toString().replace("-", "");
            Placement placement = new Placement(
                    table.name(),
                    storage,
                    IntStream.range(0, columns.size()).boxed().toList(),
                    columns,
                    reach(table),
                    table.retention(),
                    fills);
            changes.placements.add(placement);
            if (fills) {
                changes.filled.add(placement);
            }
        }

        void lose(Placement placement, String why) {
            changes.losses.putIfAbsent(placement.storage(), placement.table() + " " + why);
        }

        private void keep(Table table, Placement before, List<Integer> slots) {
            loseToRetention(table, before);
            changes.placements.add(new Placement(
                    table.name(),
                    before.storage(),
                    slots,
                    columnsOf(table),
                    before.since(),
                    table.retention(),
                    before.filled()));
        }

        private void loseToRetention(Table table, Placement before) {
            if (table.retention() > 0 && (before.retention() == 0 || table.retention() < before.retention())) {
                lose(before, "would keep its rows for a shorter time");
            }
        }

        /** A column keeps the slot of an equal old one, and the others take new slots. */
        private static <T> List<Integer> slots(Placement before, List<T> oldColumns, List<T> columns) {
            List<T> unmatched = new ArrayList<>(oldColumns);
            List<Integer> free = new ArrayList<>(before.slots());
            List<Integer> slots = new ArrayList<>();
            int next = oldColumns.size();
            for (T column : columns) {
                int match = unmatched.indexOf(column);
                if (match < 0) {
                    slots.add(next++);
                } else {
                    unmatched.remove(match);
                    slots.add(free.remove(match));
                }
            }
            return slots;
        }

        /** The length of text and binary is left out, since the store does not hold to it. */
        private List<String> columnsOf(Table table) {
            Schema feed = requireNonNull(program.plan().streamSchemas().get(table.feed()));
            return IntStream.range(0, feed.size())
                    .mapToObj(index -> {
                        SqlType type = feed.type(index);
                        String role = table.isView() ? "view " : table.feedKey().contains(index) ? "key " : "value ";
                        return role + (type.kind().isObject() ? type.kind() : type) + " "
                                + feed.field(index).name().toLowerCase(Locale.ROOT);
                    })
                    .toList();
        }

        /** For each durable stream upstream of the table, the position after which a replay would have its records. */
        private Map<String, Long> reach(Table table) {
            Set<String> upstream = new HashSet<>(Set.of(table.feed()));
            List<StreamDefinition> streams = program.plan().streams();
            for (int index = streams.size() - 1; index >= 0; index--) {
                if (upstream.contains(streams.get(index).name())) {
                    streams.get(index).pumps().stream()
                            .flatMap(pump -> pump.query().scans())
                            .forEach(scan -> upstream.add(scan.stream()));
                }
            }
            Map<String, Long> reach = new TreeMap<>();
            for (Intake intake : program.intakes()) {
                String source = intake.source().name();
                if (upstream.contains(source) || upstream.contains(Plan.ERROR_STREAM)) {
                    long trimmed = log.stream(intake.stream())
                            .map(StreamInfo::trimmedThrough)
                            .orElse(0L);
                    reach.merge(
                            intake.stream(),
                            archived.getOrDefault(
                                    intake.stream(), Math.max(trimmed, startAfter.getOrDefault(source, 0L))),
                            Math::max);
                }
            }
            return reach;
        }
    }
}
