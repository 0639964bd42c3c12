package pumphouse.runtime.arrival;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;

/** Decoded records that have no log time yet. */
@FunctionalInterface
public interface Records {
    /** The next records, never none; null at the end. */
    @Nullable
    Decoded next() throws IOException;

    /** Promises that no origin of the records so far will be asked for. */
    default void release() {}
}
