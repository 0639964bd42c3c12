package pumphouse.formats.sort;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;

/** A sequence of batches, read once. */
@FunctionalInterface
public interface Batches {
    /** The next batch, never an empty one; null at the end. */
    @Nullable
    Batch next() throws IOException;
}
