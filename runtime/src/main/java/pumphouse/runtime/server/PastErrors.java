package pumphouse.runtime.server;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Withholding;
import pumphouse.formats.JsonRows;
import pumphouse.formats.RecordDecoder;
import pumphouse.log.Log;
import pumphouse.log.LogReader;
import pumphouse.log.LogRecord;
import pumphouse.rows.Batch;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Plan;

/**
 * Keeps the rows that are in an application's {@code error_stream} out of a generation that is warmed from the log. Its SQL may
 * have been mended to take them, and their replay, whether past or still to come, would then count them a second time.
 *
 * <p>It withholds exactly the rows that a replay adds, at the log time of their failure. Errors are read in step with the input,
 * so it holds those of one step.
 */
final class PastErrors implements Withholding {
    private final Program program;
    private final LogReader reader;
    private final Deque<LogRecord> ahead = new ArrayDeque<>();
    private final Map<Reading, NavigableMap<Long, Map<ByteBuffer, Failures>>> held = new HashMap<>();
    private final Map<Reading, RecordDecoder> decoders = new HashMap<>();

    /** Where rows enter a pump, or with no pump, a source. */
    private record Reading(String pump, String stream) {}

    /** Equal rows that failed at one time, and how many of them each place has met. */
    private static final class Failures {
        final RowException reason;
        final IdentityHashMap<Object, Integer> met = new IdentityHashMap<>(1);
        int count;

        Failures(RowException reason) {
            this.reason = reason;
        }
    }

    PastErrors(Log log, Program program) {
        this.program = program;
        // Earlier errors are of an application of this name that was dropped, and are never replayed.
        long created =
                log.stream(Registry.controlStream(program.name())).orElseThrow().id();
        reader = log.reader(
                log.stream(Registry.outputStream(program.name(), Plan.ERROR_STREAM)).stream()
                        .toList(),
                created);
    }

    /** Prepares for the input whose log times are from {@code first} to {@code last}. */
    void cover(long first, long last) {
        held.values().removeIf(byTime -> {
            byTime.headMap(first).clear();
            return byTime.isEmpty();
        });
        while (!ahead.isEmpty()
                || ahead.addAll(reader.next(Long.MAX_VALUE, ErrorReplays.PAGE_RECORDS, ErrorReplays.PAGE_BYTES))) {
            if (ahead.getFirst().rowtime() > last) {
                return;
            }
            LogRecord record = ahead.removeFirst();
            if (record.rowtime() >= first) {
                ErrorReplays.parse(record).filter(error -> error.fits(program)).ifPresent(error -> hold(error, record));
            }
        }
    }

    @Override
    public @Nullable Sieve at(String pump, String stream, Object place) {
        Reading reading = new Reading(pump, stream);
        NavigableMap<Long, Map<ByteBuffer, Failures>> byTime = held.get(reading);
        if (byTime == null) {
            return null;
        }
        Schema schema = schemaOf(reading);
        return (rows, row, logTime) -> {
            Map<ByteBuffer, Failures> then = byTime.get(logTime);
            Failures equal = then == null ? null : then.get(contentOf(schema, rows, row));
            return equal != null && equal.met.merge(place, 1, Integer::sum) <= equal.count ? equal.reason : null;
        };
    }

    private void hold(ReplayedError error, LogRecord record) {
        Reading reading = new Reading(error.isOfInput() ? "" : error.pump(), error.origin().stream());
        Batch rows = error.isOfInput()
                ? error.decodedBy(decoders.computeIfAbsent(reading, this::decoderOf))
                        .rows()
                : error.asReplay(program).orElseThrow().rows();
        Schema schema = schemaOf(reading);
        for (int row = 0; row < rows.size(); row++) {
            held.computeIfAbsent(reading, none -> new TreeMap<>())
                    .computeIfAbsent(record.rowtime(), none -> new HashMap<>())
                    .computeIfAbsent(contentOf(schema, rows, row), none -> new Failures(ErrorReplays.reasonOf(record)))
                    .count++;
        }
    }

    private Schema schemaOf(Reading reading) {
        return reading.pump.isEmpty()
                ? intakeOf(reading).source().layout().schema()
                : Objects.requireNonNull(program.plan().streamSchemas().get(reading.stream));
    }

    private RecordDecoder decoderOf(Reading reading) {
        Intake intake = intakeOf(reading);
        return RecordDecoder.of(intake.source().layout(), intake.wantedFields());
    }

    private Intake intakeOf(Reading reading) {
        return program.intakes().stream()
                .filter(intake -> intake.source().name().equals(reading.stream))
                .findFirst()
                .orElseThrow();
    }

    private static ByteBuffer contentOf(Schema schema, Batch rows, int row) {
        return ByteBuffer.wrap(JsonRows.toBytes(schema, rows, row));
    }
}
