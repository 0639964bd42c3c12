package pumphouse.runtime.arrival;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The records of one source, in the order of their log times. Confined to one thread. */
@FunctionalInterface
public interface Feed {
    /** The next records, never none; null at the end. */
    @Nullable
    Block next() throws IOException;
}
