package pumphouse.log;

import java.io.Closeable;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What a log is kept in: numbered spaces of sorted keys, written atomically, and whole files beside them. Any thread may
 * read; one writes. A failure is a {@link LogException} of the reason UNAVAILABLE.
 */
public interface Storage extends Closeable {
    /** One part of a write. */
    sealed interface Change {}

    /** Sets a key, or with a null value removes it. */
    record Put(long space, byte[] key, byte @Nullable [] value) implements Change {}

    /** Removes the keys from {@code from} up to, but without, {@code to}. */
    record Erase(long space, byte[] from, byte[] to) implements Change {}

    /** Makes all the changes or none, and returns once they would survive a loss of power. If it fails, they yet may. */
    void write(List<Change> changes);

    /** After a failed write, settles whether it was kept, and makes writing possible again. */
    void recover();

    byte @Nullable [] get(long space, byte[] key);

    /** Gives {@code visitor} each key from {@code from} up to {@code to}, and its value, until it returns false. */
    void scan(long space, byte[] from, byte[] to, BiPredicate<byte[], byte[]> visitor);

    /** Gives back to the disk what an {@link Erase} removed. May be slow. */
    void reclaim(Erase erased);

    /** Removes every space for which {@code unused} is true. */
    void dropSpaces(LongPredicate unused);

    long freeBytes();

    Snapshots snapshots();

    /** Writes a copy, which is itself a data folder, to a folder that is absent or empty. */
    void backup(Path target);

    @Override
    void close();
}
