package pumphouse.engine.analytics;

import com.amazon.randomcutforest.RandomCutForest;
import com.amazon.randomcutforest.returntypes.DiVector;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.TableFunction;

/**
 * RANDOM_CUT_FOREST: scores each row by how far it stands from recent ones, and then learns it.
 *
 * <p>Rows score 0 until a sample's worth has been seen. So does a row with a NULL dimension, which is not learnt.
 */
public final class AnomalyOperator implements Operator {
    /** The forest computes in floats, and sums the widths of up to 900 dimensions. */
    private static final double LARGEST_COORDINATE = 1e35;

    private final TableFunction.RandomCutForest function;
    private final Points points;

    /** The last few points end to end, the newest last. */
    private final float[] shingle;

    private RandomCutForest forest;
    private long pointsSeen;

    public AnomalyOperator(TableFunction.RandomCutForest function, Schema input) {
        this.function = function;
        points = new Points(input, function.dimensions());
        shingle = new float[function.dimensions().size() * function.shingleSize()];
        forest = Forests.create(function);
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Slice input = inputs.get(0);
        WordColumn scores = new WordColumn(input.size());
        ObjectColumn explanations = new ObjectColumn(input.size());
        for (int row = 0; row < input.size(); row++) {
            double[] point = points.at(input.rows(), row);
            boolean complete = point != null && shiftIn(point);
            boolean scored = complete && pointsSeen > function.sampleSize() && forest.isOutputReady();
            if (function.explained()) {
                DiVector attribution = scored ? forest.getAnomalyAttribution(shingle) : new DiVector(shingle.length);
                scores.setDouble(row, attribution.getHighLowSum());
                explanations.set(row, explain(attribution));
            } else {
                scores.setDouble(row, scored ? forest.getAnomalyScore(shingle) : 0);
            }
            if (complete) {
                forest.update(shingle.clone());
            }
        }
        return input.withRows(
                input.rows().with(function.explained() ? List.of(scores, explanations) : List.of(scores)));
    }

    /** Returns whether the shingle is full. */
    private boolean shiftIn(double[] point) {
        int kept = shingle.length - point.length;
        System.arraycopy(shingle, point.length, shingle, 0, kept);
        for (int dimension = 0; dimension < point.length; dimension++) {
            shingle[kept + dimension] =
                    (float) Math.max(-LARGEST_COORDINATE, Math.min(LARGEST_COORDINATE, point[dimension]));
        }
        return ++pointsSeen >= function.shingleSize();
    }

    private String explain(DiVector attribution) {
        List<Integer> dimensions = function.dimensions();
        StringJoiner json = new StringJoiner(",", "{", "}");
        for (int dimension = 0; dimension < dimensions.size(); dimension++) {
            double high = 0;
            double low = 0;
            for (int index = dimension; index < shingle.length; index += dimensions.size()) {
                high += attribution.high[index];
                low += attribution.low[index];
            }
            String name = points.schema().field(dimensions.get(dimension)).name();
            json.add("\"%s\":{%s\"ATTRIBUTION_SCORE\":\"%s\"}"
                    .formatted(
                            new String(JsonStringEncoder.getInstance().quoteAsString(name)),
                            function.directional() ? direction(high, low) : "",
                            fourDecimals(high + low)));
        }
        return json.toString();
    }

    private static String direction(double high, double low) {
        double strength = high == low ? 0 : Math.abs(high - low) / (high + low);
        return "\"DIRECTION\":\"%s\",\"STRENGTH\":\"%s\","
                .formatted(high > low ? "HIGH" : "LOW", fourDecimals(strength));
    }

    private static String fourDecimals(double value) {
        return String.format(Locale.ROOT, "%.4f", value);
    }

    @Override
    public Frozen freeze() {
        byte[] frozenForest = Forests.save(forest);
        float[] frozenShingle = shingle.clone();
        long frozenSeen = pointsSeen;
        return sink -> sink.entry(0, 0, output -> {
            output.writeBytes(frozenForest);
            output.writeLong(frozenSeen);
            for (float coordinate : frozenShingle) {
                output.writeDouble(coordinate);
            }
        });
    }

    @Override
    public void restore(SavedState state) {
        state.forEachEntry((order, input) -> {
            forest = Forests.restore(input.readBytes());
            pointsSeen = input.readLong();
            for (int index = 0; index < shingle.length; index++) {
                shingle[index] = (float) input.readDouble();
            }
        });
    }
}
