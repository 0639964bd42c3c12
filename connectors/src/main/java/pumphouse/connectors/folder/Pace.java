package pumphouse.connectors.folder;

import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The speed of a replay.
 *
 * @param rate a multiple of event time, or else records a second
 */
record Pace(double rate, boolean byEventTime) {
    private static final Pattern FORM = Pattern.compile("(?i)(\\d{1,9}(?:\\.\\d{1,9})?) ?(x|/s)?");

    /** One wrong date must not halt a replay for years. */
    private static final double LONGEST_GAP_MILLIS = 60_000;

    static Optional<Pace> parse(String text) {
        return Optional.of(FORM.matcher(text.strip()))
                .filter(Matcher::matches)
                .map(form -> new Pace(Double.parseDouble(form.group(1)), !"/s".equalsIgnoreCase(form.group(2))))
                .filter(pace -> pace.rate > 0);
    }

    /** Gives, for the event time of each record in turn, when it is due. The first is due at {@code start}. */
    LongUnaryOperator scheduleFrom(long start) {
        return new LongUnaryOperator() {
            private double elapsed;
            private long count;
            private long latest = Item.NO_TIME;

            @Override
            public long applyAsLong(long time) {
                if (!byEventTime) {
                    elapsed = 1000.0 * count++ / rate;
                } else if (time > latest) {
                    elapsed += latest == Item.NO_TIME ? 0 : Math.min((time - latest) / rate, LONGEST_GAP_MILLIS);
                    latest = time;
                }
                return start + Math.round(elapsed);
            }
        };
    }
}
