package pumphouse.log;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Checkpoint;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.RocksObject;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * One opening of RocksDB, with a column family for each space.
 *
 * <p>Chunks go to blob files, which compaction never rewrites, and which are deleted whole once retention has passed
 * them. A family for each stream keeps one stream's long retention from pinning another's files.
 */
final class Database implements AutoCloseable {
    private final DBOptions options = new DBOptions()
            .setCreateIfMissing(true)
            .setDbWriteBufferSize(128L << 20)
            .setMaxTotalWalSize(128L << 20)
            .setMaxOpenFiles(512)
            .setAvoidFlushDuringRecovery(true)
            .setBytesPerSync(1L << 20)
            .setMaxManifestFileSize(16L << 20)
            .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
            .setMaxLogFileSize(1L << 20)
            .setKeepLogFileNum(3);
    private final ColumnFamilyOptions catalogOptions = new ColumnFamilyOptions().setWriteBufferSize(8L << 20);
    private final ColumnFamilyOptions streamOptions = new ColumnFamilyOptions()
            .setWriteBufferSize(32L << 20)
            .setMaxWriteBufferNumber(4)
            .setArenaBlockSize(256L << 10)
            .setEnableBlobFiles(true)
            .setMinBlobSize(256)
            .setBlobCompressionType(CompressionType.LZ4_COMPRESSION);
    private final WriteOptions synced = new WriteOptions().setSync(true);
    private final Map<Long, ColumnFamilyHandle> families = new ConcurrentHashMap<>();
    private final RocksDB rocks;

    Database(Path path) throws RocksDBException {
        List<ColumnFamilyDescriptor> descriptors =
                new ArrayList<>(List.of(new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, catalogOptions)));
        List<Long> spaces = new ArrayList<>(List.of(Keys.CATALOG));
        for (byte[] name : familyNames(path)) {
            if (!Arrays.equals(name, RocksDB.DEFAULT_COLUMN_FAMILY)) {
                descriptors.add(new ColumnFamilyDescriptor(name, streamOptions));
                spaces.add(Long.parseLong(new String(name, StandardCharsets.UTF_8)));
            }
        }
        List<ColumnFamilyHandle> handles = new ArrayList<>();
        rocks = RocksDB.open(options, path.toString(), descriptors, handles);
        IntStream.range(0, spaces.size()).forEach(index -> families.put(spaces.get(index), handles.get(index)));
    }

    Set<Long> spaces() {
        return Set.copyOf(families.keySet());
    }

    void write(List<Storage.Change> changes) throws RocksDBException {
        // A batch that grows copies all that it holds each time it doubles.
        long bytes = changes.stream()
                .mapToLong(change -> change instanceof Storage.Put put && put.value() != null
                        ? put.key().length + 32L + put.value().length
                        : 0)
                .sum();
        try (WriteBatch batch = new WriteBatch((int) Math.min(bytes, Integer.MAX_VALUE))) {
            for (Storage.Change change : changes) {
                if (change instanceof Storage.Erase erase) {
                    batch.deleteRange(family(erase.space()), erase.from(), erase.to());
                } else if (change instanceof Storage.Put put && put.value() != null) {
                    batch.put(family(put.space()), put.key(), put.value());
                } else if (change instanceof Storage.Put removal) {
                    batch.delete(family(removal.space()), removal.key());
                }
            }
            rocks.write(synced, batch);
        }
    }

    byte @Nullable [] get(long space, byte[] key) throws RocksDBException {
        ColumnFamilyHandle family = families.get(space);
        return family == null ? null : rocks.get(family, key);
    }

    void scan(long space, byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) throws RocksDBException {
        ColumnFamilyHandle family = families.get(space);
        if (family == null) {
            return;
        }
        try (Slice end = new Slice(to);
                ReadOptions bounded = new ReadOptions().setIterateUpperBound(end);
                RocksIterator entries = rocks.newIterator(family, bounded)) {
            entries.seek(from);
            while (entries.isValid() && visitor.test(entries.key(), entries.value())) {
                entries.next();
            }
            entries.status();
        }
    }

    void compact(Storage.Erase range) throws RocksDBException {
        ColumnFamilyHandle family = families.get(range.space());
        if (family != null) {
            try (CompactRangeOptions toTheBottom = new CompactRangeOptions()
                    .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForceOptimized)) {
                rocks.compactRange(family, range.from(), range.to(), toTheBottom);
            }
        }
    }

    void drop(long space) throws RocksDBException {
        try (ColumnFamilyHandle family = families.remove(space)) {
            if (family != null) {
                rocks.dropColumnFamily(family);
            }
        }
    }

    void checkpoint(Path target) throws RocksDBException {
        try (Checkpoint checkpoint = Checkpoint.create(rocks)) {
            checkpoint.createCheckpoint(target.toString());
        }
    }

    @Override
    public void close() {
        families.values().forEach(ColumnFamilyHandle::close);
        Stream.of(rocks, synced, streamOptions, catalogOptions, options).forEach(RocksObject::close);
    }

    /** Made at the first write, so that an empty stream costs nothing. */
    private ColumnFamilyHandle family(long space) throws RocksDBException {
        ColumnFamilyHandle family = families.get(space);
        if (family == null) {
            family = rocks.createColumnFamily(
                    new ColumnFamilyDescriptor(Keys.text(Long.toString(space)), streamOptions));
            families.put(space, family);
        }
        return family;
    }

    private static List<byte[]> familyNames(Path path) throws RocksDBException {
        try (Options listing = new Options()) {
            return Files.exists(path.resolve("CURRENT"))
                    ? RocksDB.listColumnFamilies(listing, path.toString())
                    : List.of();
        }
    }
}
