package pumphouse.api.rest;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import pumphouse.log.LogException;
import pumphouse.log.Receipt;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;

/**
 * Remembers, for a day, where the records of each request with an {@code Idempotency-Key} went. A key is written in the
 * same commit as its records, so no crash or race keeps one without the other.
 *
 * <p>It is stored under a digest of its stream and itself. The value is a version, the log time, a digest of the body, and
 * the receipt.
 */
final class IdempotencyKeys {
    static final String HEADER = "Idempotency-Key";
    static final Duration LIFETIME = Duration.ofDays(1);
    /** Keys are swept by their first three hex digits, so that one sweep holds few in memory. */
    static final int SLICES = 1 << 12;

    private static final String PREFIX = "idempotency/";
    private static final byte FORMAT_VERSION = 1;
    private static final int DIGEST_BYTES = 32;

    private final StreamLog log;

    /** Where a request's records are, and whether an earlier request put them there. */
    record Outcome(Receipt receipt, boolean repeated) {}

    IdempotencyKeys(StreamLog log) {
        this.log = log;
    }

    /** Commits {@code records}, unless a request with the same key has. It may read the disk. */
    CompletableFuture<Outcome> ingestOnce(StreamInfo stream, String key, byte[] body, Transaction records) {
        String name =
                PREFIX + HexFormat.of().formatHex(digest((stream.id() + "/" + key).getBytes(StandardCharsets.UTF_8)));
        byte[] bodyDigest = digest(body);
        Optional<byte[]> stored = log.value(name);
        if (stored.isPresent() && !isExpired(stored.get())) {
            return CompletableFuture.completedFuture(repeat(stored.get(), bodyDigest));
        }
        records.expect(name, stored.orElse(null)).putReceipt(name, receipt -> encode(receipt, bodyDigest));
        return log.ingest(records)
                .thenApply(receipt -> new Outcome(receipt, false))
                .exceptionallyCompose(failure -> RestException.causeOf(failure) instanceof LogException refusal
                                && refusal.reason() == LogException.Reason.CONFLICT
                        ? CompletableFuture.supplyAsync(() -> log.value(name))
                                .thenCompose(winner -> ingestOnce(stream, key, body, records))
                        : CompletableFuture.failedFuture(failure));
    }

    /** Removes the expired keys of one slice. It blocks. */
    void sweep(int slice) {
        String prefix = PREFIX + HexFormat.of().toHexDigits(slice, 3);
        Transaction removal = new Transaction();
        Map<String, byte[]> expired = new TreeMap<>(log.values(prefix));
        expired.values().removeIf(stored -> !isExpired(stored));
        expired.forEach((rest, stored) -> removal.expect(prefix + rest, stored).delete(prefix + rest));
        if (!expired.isEmpty()) {
            log.commit(removal).join();
        }
    }

    private boolean isExpired(byte[] stored) {
        return log.now() - afterVersion(stored).getLong() >= LIFETIME.toMillis();
    }

    private static byte[] encode(Receipt receipt, byte[] bodyDigest) {
        byte[] places = receipt.toBytes();
        return ByteBuffer.allocate(1 + Long.BYTES + DIGEST_BYTES + places.length)
                .put(FORMAT_VERSION)
                .putLong(receipt.logTime())
                .put(bodyDigest)
                .put(places)
                .array();
    }

    private static Outcome repeat(byte[] stored, byte[] bodyDigest) {
        ByteBuffer bytes = afterVersion(stored);

        byte[] firstDigest = new byte[DIGEST_BYTES];
        bytes.position(bytes.position() + Long.BYTES).get(firstDigest);
        if (!Arrays.equals(firstDigest, bodyDigest)) {
            throw new RestException(422, "KEY_REUSED", HEADER, "This " + HEADER + " was used for a different body");
        }
        return new Outcome(Receipt.read(bytes), true);
    }

    private static ByteBuffer afterVersion(byte[] stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored);
        if (bytes.get() != FORMAT_VERSION) {
            throw new IllegalStateException("an idempotency key is stored in a later format");
        }
        return bytes;
    }

    private static byte[] digest(byte[] content) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(content);
        } catch (NoSuchAlgorithmException everyJavaHasIt) {
            throw new IllegalStateException(everyJavaHasIt);
        }
    }
}
