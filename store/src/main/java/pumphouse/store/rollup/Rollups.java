package pumphouse.store.rollup;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.plan.Table;
import pumphouse.store.Dialect;
import pumphouse.store.Partials;
import pumphouse.store.StoredTable;
import pumphouse.store.query.QueryException;
import pumphouse.store.query.QuerySession;
import pumphouse.store.query.ResultColumn;
import pumphouse.store.query.Rows;

/**
 * Answers {@link History} and {@link Snapshot} over one view. The rows have the view's columns, less the keys that were
 * merged away. Its methods block, and fail with a {@link QueryException}.
 */
public final class Rollups {
    private final QuerySession session;
    private final Dialect dialect;
    private final StoredTable view;
    private final Partials partials;
    private final Table.Axes axes;

    public Rollups(QuerySession session, Dialect dialect, StoredTable view) {
        this.session = session;
        this.dialect = dialect;
        this.view = view;
        if (view.partials() == null || view.axes() == null) {
            throw unfit("is not a view with aggregates and the option geohash or time");
        }
        partials = view.partials();
        axes = view.axes();
        if (partials.keys().stream().anyMatch(key -> partials.having().matches("(?s).*\\b" + key + "\\b.*"))) {
            throw unfit("has a HAVING that reads a key, which means nothing for coarser groups. Move that to WHERE");
        }
    }

    /** In order of time. */
    public Rows history(History question) {
        String condition = within(question.geohashes()) + " AND " + during(question.from(), question.to());
        Bins bins = question.step() == null ? null : new Bins(question.step(), question.zone());
        String label = time();
        if (bins != null) {
            // The offsets of a zone are needed only for the times that there are.
            boolean isFixed = question.zone().getRules().isFixedOffset();
            Instant first = isFixed ? Instant.EPOCH : extreme("ASC", "TRUE").orElse(Instant.EPOCH);
            Instant last = isFixed ? Instant.EPOCH : extreme("DESC", "TRUE").orElse(Instant.EPOCH);
            label = bins.labelSql(time(), first, last, dialect);
        }
        List<Integer> shown = shown(axes.time());
        String sql = select("", shown, Map.of(time(), label), condition) + " ORDER BY " + nameOf(axes.time());
        return new Finished(session.runTrusted(sql), bins, shown.indexOf(axes.time()), row -> true);
    }

    /** In order of cell. */
    public Rows snapshot(Snapshot question) {
        Integer precision = question.precision();
        Map<String, String> grouping = new HashMap<>();
        grouping.put(cell(), precision == null ? cell() : "substr(" + cell() + ", 1, " + precision + ")");
        String condition = cell() + " IS NOT NULL AND " + within(question.geohashes());
        Box box = question.box();
        if (box != null) {
            List<Geohash> cover = box.cover(precision == null ? Geohash.LONGEST : precision);
            condition += " AND (%s OR length(%s) < %s)"
                    .formatted(anyOf(cover), cell(), cover.get(0).name().length());
        }
        Bins bins = question.step() == null ? null : new Bins(question.step(), question.zone());
        String first = "";
        String order = " ORDER BY " + nameOf(axes.geohash());
        if (axes.time() >= 0 || bins != null || question.at() != null || question.lookback() != null) {
            condition += " AND " + chooseTimes(question, bins, condition, grouping);
        }
        if (question.lookback() != null) {
            first = "DISTINCT ON (" + nameOf(axes.geohash()) + ") ";
            order += ", " + nameOf(axes.time()) + " DESC";
        }
        List<Integer> shown = shown(axes.geohash(), axes.time());
        int cellIndex = shown.indexOf(axes.geohash());
        return new Finished(
                session.runTrusted(select(first, shown, grouping, condition) + order),
                bins,
                shown.indexOf(axes.time()),
                row -> box == null
                        || Geohash.parse(String.valueOf(row[cellIndex]))
                                .filter(box::meets)
                                .isPresent());
    }

    /** Adds the time to {@code grouping}, and returns the condition on it. */
    private String chooseTimes(Snapshot question, @Nullable Bins bins, String region, Map<String, String> grouping) {
        Instant at = question.at();
        if (at == null) {
            at = extreme("DESC", region).orElse(Instant.EPOCH);
        } else if (bins == null) {
            at = extreme("DESC", during(null, at.plusMillis(1))).orElse(at);
        }
        Instant start = bins == null ? at : bins.floor(at);
        Instant end = bins == null ? at.plusMillis(1) : bins.end(at);
        Step lookback = question.lookback();
        if (lookback != null) {
            start = start.atZone(question.zone())
                    .minus(lookback.count(), lookback.unit())
                    .toInstant();
            start = bins == null ? start : bins.floor(start);
        }
        grouping.put(time(), bins == null ? time() : bins.labelSql(time(), start, end, dialect));
        return during(start, end);
    }

    /** A key that {@code grouping} leaves out becomes a NULL of its own type. */
    private String select(String first, List<Integer> shown, Map<String, String> grouping, String condition) {
        List<String> keys = partials.keys().stream()
                .map(key -> grouping.getOrDefault(key, "CASE WHEN FALSE THEN " + key + " END"))
                .toList();
        return "SELECT %s%s FROM (%s) AS rolled (%s)"
                .formatted(
                        first,
                        shown.stream().map(this::nameOf).collect(Collectors.joining(", ")),
                        partials.select(keys, condition, true),
                        view.schema().names().stream().map(Dialect::quote).collect(Collectors.joining(", ")));
    }

    private List<Integer> shown(Integer... keptKeys) {
        return IntStream.range(0, view.schema().size())
                .filter(column -> partials.keyOfColumn().get(column) < 0
                        || List.of(keptKeys).contains(column))
                .boxed()
                .toList();
    }

    private String within(List<Geohash> region) {
        if (region.isEmpty()) {
            return "TRUE";
        }
        int longest =
                region.stream().mapToInt(cell -> cell.name().length()).max().orElseThrow();
        if (!exists("length(" + cell() + ") >= " + longest) && exists(cell() + " IS NOT NULL")) {
            throw unfit("has no cells as small as a geohash of " + longest + " characters");
        }
        return anyOf(region);
    }

    private String anyOf(List<Geohash> cells) {
        return cells.stream().map(cell -> cell.holds(cell())).collect(Collectors.joining(" OR ", "(", ")"));
    }

    private String during(@Nullable Instant from, @Nullable Instant to) {
        return time()
                + (from == null ? " IS NOT NULL" : " >= " + Bins.literal(from))
                + (to == null ? "" : " AND " + time() + " < " + Bins.literal(to));
    }

    private boolean exists(String condition) {
        return first("SELECT 1 FROM " + partials.relation() + " WHERE " + condition + " LIMIT 1")
                .isPresent();
    }

    /** The first time in that order. Unlike MIN and MAX under a condition, this reads only one end of the table. */
    private Optional<Instant> extreme(String order, String condition) {
        return first("SELECT %s FROM %s WHERE %1$s IS NOT NULL AND %s ORDER BY 1 %s LIMIT 1"
                        .formatted(time(), partials.relation(), condition, order))
                .map(time -> ((LocalDateTime) time).toInstant(ZoneOffset.UTC));
    }

    private Optional<Object> first(String sql) {
        try (Rows rows = session.runTrusted(sql)) {
            return Optional.ofNullable(rows.next()).map(row -> row[0]);
        }
    }

    private String cell() {
        return keyOf(axes.geohash(), "geohash");
    }

    private String time() {
        return keyOf(axes.time(), "time");
    }

    private String keyOf(int column, String option) {
        if (column < 0 || partials.keyOfColumn().get(column) < 0) {
            throw unfit("has no option " + option + " that names one of its keys");
        }
        return partials.keys().get(partials.keyOfColumn().get(column));
    }

    private String nameOf(int column) {
        return Dialect.quote(view.schema().field(column).name());
    }

    private QueryException unfit(String why) {
        return new QueryException(QueryException.BAD_PARAMETER, view.name() + " " + why);
    }

    /** The rows that are {@code wanted}, with each bin's label turned into its start. */
    private record Finished(Rows rows, @Nullable Bins bins, int timeIndex, Predicate<@Nullable Object[]> wanted)
            implements Rows {
        @Override
        public List<ResultColumn> columns() {
            return rows.columns();
        }

        @Override
        public @Nullable Object @Nullable [] next() {
            @Nullable Object[] row = rows.next();
            while (row != null && !wanted.test(row)) {
                row = rows.next();
            }
            if (row != null && bins != null && row[timeIndex] instanceof LocalDateTime label) {
                row[timeIndex] = LocalDateTime.ofInstant(bins.startOf(label), ZoneOffset.UTC);
            }
            return row;
        }

        @Override
        public void close() {
            rows.close();
        }
    }
}
