package pumphouse.engine.analytics;

import com.amazon.randomcutforest.RandomCutForest;
import com.amazon.randomcutforest.state.RandomCutForestMapper;
import com.amazon.randomcutforest.state.RandomCutForestState;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import pumphouse.sql.plan.TableFunction;

/** Makes, saves and restores the forests of AWS's Random Cut Forest library, so that the same rows score the same. */
final class Forests {
    private static final long SEED = 2016;

    private static final ObjectInputFilter ONLY_FOREST_STATE = ObjectInputFilter.Config.createFilter(
            "com.amazon.randomcutforest.state.**;java.util.ArrayList;java.lang.Object;!*");

    private Forests() {}

    static RandomCutForest create(TableFunction.RandomCutForest function) {
        return RandomCutForest.builder()
                .dimensions(function.dimensions().size() * function.shingleSize())
                .numberOfTrees(function.trees())
                .sampleSize(function.sampleSize())
                .timeDecay(1.0 / function.timeDecay())
                .initialAcceptFraction(1)
                .outputAfter(1)
                .parallelExecutionEnabled(false)
                .randomSeed(SEED)
                .build();
    }

    /** With its trees: without them the library would grow new ones from the sample, and scores would change. */
    static byte[] save(RandomCutForest forest) {
        RandomCutForestMapper mapper = new RandomCutForestMapper();
        mapper.setSaveTreeStateEnabled(true);
        mapper.setSaveExecutorContextEnabled(true);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
            output.writeObject(mapper.toState(forest));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    static RandomCutForest restore(byte[] saved) {
        try (ObjectInputStream input = new ObjectInputStream(new ByteArrayInputStream(saved))) {
            input.setObjectInputFilter(ONLY_FOREST_STATE);
            return new RandomCutForestMapper().toModel((RandomCutForestState) input.readObject(), SEED);
        } catch (IOException | ClassNotFoundException unreadable) {
            throw new IllegalStateException("a saved forest cannot be read", unreadable);
        }
    }
}
