package pumphouse.runtime.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.LongPredicate;
import pumphouse.log.LogException;
import pumphouse.log.Snapshots;
import pumphouse.log.Storage;

/** A log's storage in memory, whose writes fail when told to: some before they are kept, and some after. */
final class FaultyStorage implements Storage {
    private final Map<Long, NavigableMap<byte[], byte[]>> spaces = new HashMap<>();
    private final Map<String, byte[]> blobs = new TreeMap<>();
    private final Random random;
    private double failureRate;
    private long freeBytes = Long.MAX_VALUE;
    private boolean broken;

    FaultyStorage(long seed) {
        random = new Random(seed);
    }

    synchronized void failWrites(double rate) {
        failureRate = rate;
    }

    synchronized void setFreeBytes(long bytes) {
        freeBytes = bytes;
    }

    /** Flips one bit of a snapshot. */
    synchronized void damage(String name) {
        byte[] blob = blobs.get(name);
        blob[random.nextInt(blob.length)] ^= 4;
    }

    @Override
    public synchronized void write(List<Change> changes) {
        assertThat(broken).as("a write before recovering from a failure").isFalse();
        broken = random.nextDouble() < failureRate;
        if (!broken || random.nextBoolean()) {
            changes.forEach(this::apply);
        }
        if (broken) {
            throw failure();
        }
    }

    private void apply(Change change) {
        if (change instanceof Erase erase) {
            space(erase.space()).subMap(erase.from(), erase.to()).clear();
        } else if (change instanceof Put put) {
            space(put.space()).compute(put.key(), (key, old) -> put.value());
        }
    }

    @Override
    public synchronized void recover() {
        if (random.nextDouble() < failureRate) {
            throw failure();
        }
        broken = false;
    }

    @Override
    public synchronized byte[] get(long space, byte[] key) {
        return space(space).get(key);
    }

    @Override
    public synchronized void scan(long space, byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
        for (Map.Entry<byte[], byte[]> entry : space(space).subMap(from, to).entrySet()) {
            if (!visitor.test(entry.getKey(), entry.getValue())) {
                return;
            }
        }
    }

    @Override
    public void reclaim(Erase erased) {}

    @Override
    public synchronized void dropSpaces(LongPredicate unused) {
        spaces.keySet().removeIf(unused::test);
    }

    @Override
    public synchronized long freeBytes() {
        return freeBytes;
    }

    @Override
    public Snapshots snapshots() {
        return new Snapshots() {
            @Override
            public void save(String name, byte[] content) {
                synchronized (FaultyStorage.this) {
                    if (random.nextDouble() < failureRate) {
                        throw failure();
                    }
                    blobs.put(name, content.clone());
                }
            }

            @Override
            public Optional<byte[]> load(String name) {
                synchronized (FaultyStorage.this) {
                    return Optional.ofNullable(blobs.get(name));
                }
            }

            @Override
            public List<String> names() {
                synchronized (FaultyStorage.this) {
                    return List.copyOf(blobs.keySet());
                }
            }

            @Override
            public void delete(String name) {
                synchronized (FaultyStorage.this) {
                    blobs.remove(name);
                }
            }
        };
    }

    @Override
    public void backup(Path target) {
        throw new UnsupportedOperationException();
    }

    /** What has been written stays, for the next log that is made on this storage. */
    @Override
    public synchronized void close() {
        broken = false;
    }

    private NavigableMap<byte[], byte[]> space(long space) {
        return spaces.computeIfAbsent(space, absent -> new TreeMap<>(Arrays::compareUnsigned));
    }

    private static LogException failure() {
        return new LogException(LogException.Reason.UNAVAILABLE, "injected failure");
    }
}
