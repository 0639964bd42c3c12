package pumphouse.formats.json;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides which shapes of record are worth compiling. Once enough bytes have been scanned without compiled code, it looks at
 * a sample of the records. It waits twice as long for each further sample, so irregular input loses little by it.
 */
final class ShapeSampler {
    /** Scanning this much takes about as long as compiling a shape. */
    static final long USUAL_PATIENCE = 16 << 20;

    private static final long GREATEST_PATIENCE = 1 << 30;
    private static final int SAMPLE = 256;
    private static final int RAREST = SAMPLE / 64;
    private static final int MOST_SHAPES = 4;
    private static final int LONGEST_TEXTS = 16 << 10;

    private final Map<List<Link>, Integer> counts = new LinkedHashMap<>();
    private long patience;
    private long waited;
    private int sampled;
    private CompiledShape[] shapes = {};

    /** {@code patience} is the number of bytes before the first sample. */
    ShapeSampler(long patience) {
        this.patience = patience;
    }

    /** The commonest first. There are none while a sample is taken. */
    CompiledShape[] shapes() {
        return shapes;
    }

    /** Whether it wants the links of the next record. */
    boolean isSampling() {
        return waited > patience;
    }

    /** Tells of a record that no compiled shape took. */
    void missed(int bytes) {
        waited += bytes;
        if (isSampling()) {
            shapes = new CompiledShape[0];
        }
    }

    void sample(List<Link> links) {
        counts.merge(links, 1, Integer::sum);
        if (++sampled < SAMPLE) {
            return;
        }
        List<Map.Entry<List<Link>, Integer>> common = counts.entrySet().stream()
                .filter(shape -> shape.getValue() >= RAREST)
                .filter(shape ->
                        shape.getKey().stream().mapToInt(link -> link.length).sum() <= LONGEST_TEXTS)
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(MOST_SHAPES)
                .toList();
        // Every other record is tried against them all, in vain.
        if (common.stream().mapToInt(Map.Entry::getValue).sum() >= SAMPLE * 3 / 4) {
            shapes = common.stream()
                    .map(shape -> CompiledShape.of(shape.getKey()))
                    .toArray(CompiledShape[]::new);
        }
        counts.clear();
        sampled = 0;
        waited = 0;
        patience = Math.min(GREATEST_PATIENCE, 2 * patience);
    }
}
