package pumphouse.runtime.arrival;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The records of one source, in the order of their log times. Confined to one thread. */
@FunctionalInterface
public interface Feed {
    /** The next records, never none; null at the end. The origins of earlier ones may not be asked for after this. */
    @Nullable
    Block next() throws IOException;
}
