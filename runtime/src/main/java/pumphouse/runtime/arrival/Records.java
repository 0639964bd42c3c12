package pumphouse.runtime.arrival;

import java.io.IOException;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;
import pumphouse.sql.plan.RecordLayout;

/** Decoded records that have no log time yet. */
@FunctionalInterface
public interface Records {
    /** The next records, never none; null at the end. */
    @Nullable
    Decoded next() throws IOException;

    /** Promises that no origin of the records so far will be asked for. */
    default void release() {}

    /** What to ask a decoder for, to get whole records. */
    static Set<Integer> allFields(RecordLayout layout) {
        return IntStream.range(0, layout.fields().size()).boxed().collect(Collectors.toSet());
    }
}
