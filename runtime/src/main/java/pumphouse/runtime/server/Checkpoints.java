package pumphouse.runtime.server;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.log.LogException;
import pumphouse.log.StreamLog;

/**
 * The stored snapshots of one generation of an application. Each is named by its position, and holds the program's
 * fingerprint and then the engine's bytes. The newest two are kept, and neither is ahead of the committed position.
 */
record Checkpoints(StreamLog log, long generation) {
    private static final Pattern NAME = Pattern.compile("state-(\\d{1,18})-(\\d{1,18})(?:-copy)?");
    private static final int KEPT = 2;

    /** One stored snapshot. */
    record Entry(String name, long position) {}

    static void deleteAllBut(StreamLog log, Set<Long> generations) {
        for (String name : log.snapshots().names()) {
            Matcher parts = NAME.matcher(name);
            if (parts.matches() && !generations.contains(Long.parseLong(parts.group(1)))) {
                log.snapshots().delete(name);
            }
        }
    }

    List<Entry> newestFirst() {
        return log.snapshots().names().stream()
                .map(NAME::matcher)
                .filter(parts -> parts.matches() && Long.parseLong(parts.group(1)) == generation)
                .map(parts -> new Entry(parts.group(), Long.parseLong(parts.group(2))))
                .sorted(Comparator.comparingLong(Entry::position).reversed())
                .toList();
    }

    /** The position after which recovery may need the log: that of the older snapshot. Empty with fewer than two. */
    OptionalLong neededAfter() {
        List<Entry> entries = newestFirst();
        return entries.size() < KEPT ? OptionalLong.empty() : OptionalLong.of(entries.get(entries.size() - 1).position);
    }

    /** Saves the first snapshot of a generation, twice, because no earlier one could stand in for it. */
    void saveFirst(long position, Program program, byte[] state) {
        write(nameAt(position), program, state);
        write(nameAt(position) + "-copy", program, state);
    }

    /** Older snapshots go only once this one has been read back whole. */
    void save(long position, Program program, byte[] state) {
        write(nameAt(position), program, state);
        newestFirst().stream().skip(KEPT).forEach(this::delete);
    }

    /** The engine's bytes; empty if the file cannot be read, or is of another plan. */
    Optional<byte[]> load(Entry entry, Program program) {
        byte[] header = header(program);
        return log.snapshots()
                .load(entry.name)
                .filter(stored -> stored.length > header.length
                        && Arrays.equals(stored, 0, header.length, header, 0, header.length))
                .map(stored -> Arrays.copyOfRange(stored, header.length, stored.length));
    }

    void delete(Entry entry) {
        log.snapshots().delete(entry.name);
    }

    private String nameAt(long position) {
        return "state-" + generation + "-" + position;
    }

    private void write(String name, Program program, byte[] state) {
        byte[] header = header(program);
        byte[] stored = ByteBuffer.allocate(header.length + state.length)
                .put(header)
                .put(state)
                .array();
        log.snapshots().save(name, stored);
        if (!log.snapshots().load(name).map(read -> Arrays.equals(read, stored)).orElse(false)) {
            log.snapshots().delete(name);
            throw new LogException(LogException.Reason.UNAVAILABLE, "A snapshot did not read back as it was written");
        }
    }

    private static byte[] header(Program program) {
        return program.fingerprint().getBytes(StandardCharsets.US_ASCII);
    }
}
