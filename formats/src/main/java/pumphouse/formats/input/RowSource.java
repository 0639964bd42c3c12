package pumphouse.formats.input;

import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;

/** The part of an {@link InputReader} that depends on the format. */
public interface RowSource {
    @Nullable
    Decoded next();

    /** Where the first record that was not given starts, once {@link #next} has given null. */
    Mark end();

    /** See {@link InputReader#release}. */
    default void release() {}

    /** Ends any work in the background. */
    default void stop() {}
}
