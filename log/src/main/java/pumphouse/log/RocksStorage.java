package pumphouse.log;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiPredicate;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * A data folder as a {@link Storage}. It recovers from a failed write by opening the database again, which does just what
 * a restart would. A lock keeps every thread out of native code while that, or closing, frees it.
 */
final class RocksStorage implements Storage {
    private final DataFolder folder;
    private final FileStore disk;
    private final SnapshotFiles snapshots;
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private @Nullable Database database;
    private boolean closed;

    private interface Use<T extends @Nullable Object> {
        T of(Database database) throws RocksDBException;
    }

    private interface Action {
        void on(Database database) throws RocksDBException;
    }

    private RocksStorage(DataFolder folder) throws IOException, RocksDBException {
        this.folder = folder;
        disk = Files.getFileStore(folder.path());
        snapshots = new SnapshotFiles(DataFolder.snapshotsIn(folder.path()));
        database = new Database(DataFolder.logIn(folder.path()));
    }

    static RocksStorage open(Path path) {
        DataFolder folder = DataFolder.open(path);
        try {
            loadLibrary();
            return new RocksStorage(folder);
        } catch (IOException | RocksDBException failure) {
            folder.close();
            throw DataFolder.unusable(path, "cannot be opened: " + failure.getMessage());
        }
    }

    @Override
    public void write(List<Change> changes) {
        run(lock.readLock(), open -> open.write(changes));
    }

    @Override
    public void recover() {
        lock.writeLock().lock();
        try {
            closeDatabase();
            if (closed) {
                throw notOpen();
            }
            database = new Database(DataFolder.logIn(folder.path()));
        } catch (RocksDBException failure) {
            throw new LogException(LogException.Reason.UNAVAILABLE, "The log could not be opened again", failure);
        } finally {
            lock.writeLock().unlock();
        }
    }

    @Override
    public byte @Nullable [] get(long space, byte[] key) {
        return call(lock.readLock(), open -> Optional.ofNullable(open.get(space, key)))
                .orElse(null);
    }

    @Override
    public void scan(long space, byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor) {
        run(lock.readLock(), open -> open.scan(space, from, to, visitor));
    }

    @Override
    public void reclaim(Erase erased) {
        run(lock.readLock(), open -> open.compact(erased));
    }

    @Override
    public void dropSpaces(LongPredicate unused) {
        for (long space : call(lock.readLock(), Database::spaces)) {
            if (unused.test(space)) {
                run(lock.writeLock(), open -> open.drop(space));
            }
        }
    }

    @Override
    public long freeBytes() {
        try {
            return disk.getUsableSpace();
        } catch (IOException diskIsGone) {
            return 0;
        }
    }

    @Override
    public Snapshots snapshots() {
        return snapshots;
    }

    /**
     * Snapshots are copied before the log, so that some are not ahead of it, and again after, in case an application was
     * deployed in between. The format comes last, so that an unfinished copy is never taken for a data folder.
     */
    @Override
    public void backup(Path target) {
        try {
            if (!DataFolder.isNew(Files.createDirectories(target))) {
                throw DataFolder.unusable(target, "is not empty. A backup needs a new or empty folder");
            }
            SnapshotFiles copies = new SnapshotFiles(DataFolder.snapshotsIn(target));
            snapshots.copyTo(copies);
            run(lock.readLock(), open -> open.checkpoint(DataFolder.logIn(target)));
            snapshots.copyTo(copies);
            DataFolder.writeFormat(target);
        } catch (IOException failure) {
            throw DataFolder.unusable(target, "cannot be written: " + failure);
        }
    }

    @Override
    public void close() {
        lock.writeLock().lock();
        try {
            closed = true;
            closeDatabase();
            folder.close();
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** RocksDB's own copy of its library is deleted only at a normal exit, so each kill would leave one behind. */
    private static synchronized void loadLibrary() throws IOException {
        Path scratch = Files.createTempDirectory("pumphouse");
        try {
            NativeLibraryLoader.getInstance().loadLibrary(scratch.toString());
        } finally {
            // Windows refuses while the library is loaded, which does no harm.
            Stream.concat(Stream.of(requireNonNull(scratch.toFile().listFiles())), Stream.of(scratch.toFile()))
                    .forEach(File::delete);
        }
        RocksDB.loadLibrary();
    }

    private void closeDatabase() {
        if (database != null) {
            database.close();
            database = null;
        }
    }

    private void run(Lock held, Action action) {
        call(held, open -> {
            action.on(open);
            return true;
        });
    }

    private <T> T call(Lock held, Use<T> use) {
        held.lock();
        try {
            if (database == null) {
                throw notOpen();
            }
            return use.of(database);
        } catch (RocksDBException failure) {
            throw new LogException(LogException.Reason.UNAVAILABLE, "The storage failed", failure);
        } finally {
            held.unlock();
        }
    }

    private static LogException notOpen() {
        return new LogException(LogException.Reason.UNAVAILABLE, "The log is not open");
    }
}
