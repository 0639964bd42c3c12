package pumphouse.sql.expression.notation;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** A time zone, which remembers how long its last offset holds. Confined to one thread. */
public final class Zone {
    private final ZoneRules rules;
    private long from;
    private long to;
    private long offset;

    public Zone(String name) {
        try {
            rules = ZoneId.of(name, ZoneId.SHORT_IDS).getRules();
        } catch (DateTimeException error) {
            throw Excerpt.invalid("time zone", name, "there is none of that name");
        }
    }

    /** The milliseconds by which this zone's clocks are ahead of UTC at a time. */
    public long offsetAt(long millis) {
        long second = Math.floorDiv(millis, 1000);
        if (second < from || second >= to) {
            Instant instant = Instant.ofEpochSecond(second);
            ZoneOffsetTransition next = rules.nextTransition(instant);
            ZoneOffsetTransition previous = rules.previousTransition(instant.plusSeconds(1));
            from = previous == null ? Long.MIN_VALUE : previous.toEpochSecond();
            to = next == null ? Long.MAX_VALUE : next.toEpochSecond();
            offset = rules.getOffset(instant).getTotalSeconds() * 1000L;
        }
        return offset;
    }
}
