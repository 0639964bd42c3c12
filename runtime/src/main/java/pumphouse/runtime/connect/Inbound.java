package pumphouse.runtime.connect;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Incoming;
import pumphouse.log.LogRecord;
import pumphouse.log.NewRecord;

/**
 * The records of a connector's stream. That stream has one shard, so the partition key carries the rest: a letter for the
 * record's use, its partition, a colon, and then its own key, or for a rejected record the problem.
 *
 * <p>Between them are <em>reports</em>, which put the connector's condition in the log, where a replay finds it again.
 */
public final class Inbound {
    private static final String USES = "rop!";
    private static final Incoming.Use[] BY_LETTER = {
        Incoming.Use.PLAIN, Incoming.Use.ORIGINAL, Incoming.Use.PROCESSED, Incoming.Use.REJECTED
    };
    private static final char CAUGHT_UP = 'c';
    private static final char BEHIND = 'b';
    private static final int LONGEST_KEY = 4_096;
    private static final String[] KEYLESS_FRAMES = IntStream.range(0, 256)
            .mapToObj(partition -> USES.substring(0, 1) + partition + ':')
            .toArray(String[]::new);

    /** How many partitions a connector has, and whether it is healthy and has all their records. */
    public record Report(int partitions, boolean caughtUp) {}

    private Inbound() {}

    static NewRecord of(Incoming record) {
        char letter = USES.charAt(Arrays.asList(BY_LETTER).indexOf(record.use()));
        String rest = record.use() == Incoming.Use.REJECTED ? record.problem() : record.key();
        return framed(letter, record.partition(), Driver.cut(rest, LONGEST_KEY), record.data());
    }

    static NewRecord of(Report report) {
        return framed(report.caughtUp ? CAUGHT_UP : BEHIND, report.partitions, "", new byte[0]);
    }

    /** Null for a report. */
    public static Incoming.@Nullable Use useOf(LogRecord record) {
        int index = USES.indexOf(record.partitionKey().charAt(0));
        return index < 0 ? null : BY_LETTER[index];
    }

    /** Whether the application decodes it. */
    public static boolean isInput(LogRecord record) {
        Incoming.Use use = useOf(record);
        return use == Incoming.Use.PLAIN || use == Incoming.Use.PROCESSED;
    }

    /** Whether it is as its system gave it. */
    static boolean isRaw(LogRecord record) {
        Incoming.Use use = useOf(record);
        return use == Incoming.Use.PLAIN || use == Incoming.Use.ORIGINAL;
    }

    public static Report reportOf(LogRecord record) {
        return new Report(unframed(record).shard(), record.partitionKey().charAt(0) == CAUGHT_UP);
    }

    /** The record with its partition as its shard, and its own key, or its problem, as its partition key. */
    public static LogRecord unframed(LogRecord record) {
        String frame = record.partitionKey();
        int colon = frame.indexOf(':');
        return new LogRecord(
                record.stream(),
                Integer.parseInt(frame, 1, colon, 10),
                record.position(),
                record.logTime(),
                frame.substring(colon + 1),
                record.data(),
                record.rowtime());
    }

    private static NewRecord framed(char letter, int number, String rest, byte[] data) {
        boolean usual = letter == USES.charAt(0) && number < KEYLESS_FRAMES.length && rest.isEmpty();
        String frame = usual ? KEYLESS_FRAMES[number] : "" + letter + number + ':' + rest;
        return new NewRecord(frame, BigInteger.ZERO, data, NewRecord.NO_ROWTIME);
    }
}
