package pumphouse.store.rollup;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import pumphouse.store.Dialect;

/**
 * A step on the clocks of one zone. A day on which they go back is one bin of 25 hours; but a step of up to an hour keeps
 * its length, so that day has 25 hourly bins.
 *
 * <p>SQL groups by a bin's <em>label</em>, which {@link #startOf} turns into its start. The zone's offsets are written into
 * the SQL, so that both stores agree with Java whatever they know of zones.
 */
record Bins(Step step, ZoneId zone) {
    static String literal(LocalDateTime time) {
        int year = time.getYear();
        String text =
                year < 1 ? "-infinity" : year > 9999 ? "infinity" : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        return "TIMESTAMP '" + text + "'";
    }

    static String literal(Instant time) {
        return literal(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
    }

    /** The start of the bin that holds {@code time}. */
    Instant floor(Instant time) {
        ZoneOffset offset = zone.getRules().getOffset(time);
        LocalDateTime start = step.floor(LocalDateTime.ofInstant(time, offset));
        return step.isAtMostAnHour() ? start.toInstant(offset) : startOf(start);
    }

    /** The end of the bin that holds {@code time}. */
    Instant end(Instant time) {
        return step.isAtMostAnHour()
                ? floor(time).plus(step.count(), step.unit())
                : startOf(step.floor(LocalDateTime.ofInstant(time, zone)).plus(step.count(), step.unit()));
    }

    Instant startOf(LocalDateTime label) {
        return label.atZone(step.isAtMostAnHour() ? ZoneOffset.UTC : zone).toInstant();
    }

    /** SQL for the label of {@code column}, whose times lie between {@code first} and {@code last}. */
    String labelSql(String column, Instant first, Instant last, Dialect dialect) {
        ZoneRules rules = zone.getRules();
        List<Instant> spans = new ArrayList<>(List.of(first));
        for (ZoneOffsetTransition change = rules.nextTransition(first);
                change != null && !change.getInstant().isAfter(last);
                change = rules.nextTransition(change.getInstant())) {
            spans.add(change.getInstant());
        }
        if (spans.size() == 1 && rules.getOffset(first).equals(ZoneOffset.UTC)) {
            return step.floorSql(column, dialect);
        }
        String offset = offsetSql(column, spans);
        String start = step.floorSql("(" + column + " + " + offset + ")", dialect);
        return step.isAtMostAnHour() ? "(" + start + " - " + offset + ")" : start;
    }

    /** A binary search among the spans of one offset, each given by its start. */
    private String offsetSql(String column, List<Instant> spans) {
        if (spans.size() == 1) {
            return "INTERVAL '" + zone.getRules().getOffset(spans.get(0)).getTotalSeconds() + " seconds'";
        }
        int middle = spans.size() / 2;
        return "CASE WHEN %s < %s THEN %s ELSE %s END"
                .formatted(
                        column,
                        literal(spans.get(middle)),
                        offsetSql(column, spans.subList(0, middle)),
                        offsetSql(column, spans.subList(middle, spans.size())));
    }
}
