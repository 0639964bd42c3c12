package pumphouse.log.kafka;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import pumphouse.log.Snapshots;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;

/** Blobs as values of the log, in pieces that each fit a Kafka record. On a cluster they are only applications' files. */
record ValueSnapshots(StreamLog log) implements Snapshots {
    private static final String KEYS = "blob/";
    private static final int PIECE_BYTES = 4 << 20;

    @Override
    public void save(String name, byte[] content) {
        Transaction pieces = removal(name);
        int from = 0;
        do {
            int to = from + Math.min(PIECE_BYTES, content.length - from);
            pieces.put(keysOf(name) + HexFormat.of().toHexDigits(from), Arrays.copyOfRange(content, from, to));
            from = to;
        } while (from < content.length);
        Failures.await(log.commit(pieces));
    }

    @Override
    public Optional<byte[]> load(String name) {
        SortedMap<String, byte[]> pieces = log.values(keysOf(name));
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        pieces.values().forEach(content::writeBytes);
        return pieces.isEmpty() ? Optional.empty() : Optional.of(content.toByteArray());
    }

    @Override
    public List<String> names() {
        return log.values(KEYS).keySet().stream()
                .map(key -> key.substring(0, key.indexOf('/')))
                .distinct()
                .toList();
    }

    @Override
    public void delete(String name) {
        Failures.await(log.commit(removal(name)));
    }

    private Transaction removal(String name) {
        Transaction removal = new Transaction();
        log.values(keysOf(name)).keySet().forEach(piece -> removal.delete(keysOf(name) + piece));
        return removal;
    }

    private static String keysOf(String name) {
        return KEYS + name + "/";
    }
}
