package pumphouse.runtime.files;

import java.time.InstantSource;
import java.util.OptionalLong;
import java.util.Set;

/**
 * How a {@link FileRun} reads its inputs.
 *
 * @param threads how many threads may decode each source
 * @param start when the rows of files begin to arrive, if stated
 * @param rate how many records a second a file with no event time delivers
 * @param wholeSources sources to decode in full, because their own rows are wanted
 * @param clock the real clock, on which a pipe's rows arrive
 */
public record RunSettings(
        int threads,
        OptionalLong start,
        double rate,
        Set<String> wholeSources,
        InstantSource clock,
        Preprocessors preprocessors) {
    /** The start of the simulated clock: 2000-01-01 00:00:00. */
    public static final long DEFAULT_START = 946_684_800_000L;

    public static final int DEFAULT_RATE = 100;

    /** The default settings, with this many threads. */
    public static RunSettings withThreads(int threads) {
        return new RunSettings(
                threads, OptionalLong.empty(), DEFAULT_RATE, Set.of(), InstantSource.system(), Preprocessors.NONE);
    }
}
