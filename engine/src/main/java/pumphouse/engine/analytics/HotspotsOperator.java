package pumphouse.engine.analytics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import pumphouse.engine.operator.Operator;
import pumphouse.engine.operator.Slice;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.TableFunction;

/**
 * HOTSPOTS: gives each row the dense regions, found by DBSCAN, among the last rows. A row with a NULL dimension is not
 * one of them.
 *
 * <p>Which points are neighbours is kept from row to row, as bit sets over the places of a ring, so a row costs one
 * distance for each point and then set operations. Regions are listed by their oldest core point.
 */
public final class HotspotsOperator implements Operator {
    private final TableFunction.Hotspots function;
    private final Points points;
    private final List<double[]> ring = new ArrayList<>();
    private final List<BitSet> neighbours = new ArrayList<>();
    private int oldest;

    public HotspotsOperator(TableFunction.Hotspots function, Schema input) {
        this.function = function;
        points = new Points(input, function.dimensions());
    }

    @Override
    public Slice process(List<Slice> inputs) {
        Slice input = inputs.get(0);
        ObjectColumn results = new ObjectColumn(input.size());
        for (int row = 0; row < input.size(); row++) {
            double[] point = points.at(input.rows(), row);
            if (point != null) {
                add(point);
            }
            results.set(row, describeRegions());
        }
        return input.withRows(input.rows().with(List.of(results)));
    }

    private void add(double[] point) {
        int place = ring.size() < function.windowSize() ? ring.size() : oldest;
        if (place == ring.size()) {
            ring.add(point);
            neighbours.add(new BitSet());
        } else {
            ring.set(place, point);
            oldest = (oldest + 1) % ring.size();
        }
        for (int other = 0; other < ring.size(); other++) {
            boolean near = distance(point, ring.get(other)) <= function.scanRadius();
            neighbours.get(place).set(other, near);
            neighbours.get(other).set(place, near);
        }
    }

    private static double distance(double[] from, double[] to) {
        double squares = 0;
        for (int dimension = 0; dimension < from.length; dimension++) {
            squares += (from[dimension] - to[dimension]) * (from[dimension] - to[dimension]);
        }
        return Math.sqrt(squares);
    }

    private String describeRegions() {
        StringJoiner json = new StringJoiner(",", "{\"hotspots\":[", "]}");
        BitSet taken = new BitSet();
        for (int age = 0; age < ring.size(); age++) {
            int seed = (oldest + age) % ring.size();
            if (!taken.get(seed) && isCore(seed)) {
                json.add(describe(grow(seed, taken)));
            }
        }
        return json.toString();
    }

    private boolean isCore(int place) {
        return neighbours.get(place).cardinality() >= function.minimumPoints();
    }

    /** The points, not yet taken, that can be reached from {@code seed} through core points. Takes them. */
    private BitSet grow(int seed, BitSet taken) {
        BitSet region = new BitSet();
        BitSet frontier = new BitSet();
        for (int place = seed; place >= 0; place = frontier.nextSetBit(0)) {
            region.set(place);
            taken.set(place);
            if (isCore(place)) {
                frontier.or(neighbours.get(place));
            }
            frontier.andNot(taken);
        }
        return region;
    }

    /** A dimension in which the region has no width is left out of its volume, which would otherwise be 0. */
    private String describe(BitSet region) {
        double[] least = ring.get(region.nextSetBit(0)).clone();
        double[] greatest = least.clone();
        region.stream().mapToObj(ring::get).forEach(point -> {
            Arrays.setAll(least, dimension -> Math.min(least[dimension], point[dimension]));
            Arrays.setAll(greatest, dimension -> Math.max(greatest[dimension], point[dimension]));
        });
        double density = region.cardinality();
        for (int dimension = 0; dimension < least.length; dimension++) {
            double width = greatest[dimension] - least[dimension];
            density = Math.min(Double.MAX_VALUE, width > 0 ? density / width : density);
        }
        return "{\"density\":" + density + ",\"minValues\":" + array(least) + ",\"maxValues\":" + array(greatest) + "}";
    }

    private static String array(double[] values) {
        return Arrays.toString(values).replace(" ", "");
    }

    @Override
    public Frozen freeze() {
        List<double[]> byAge = new ArrayList<>(ring);
        Collections.rotate(byAge, -oldest);
        return sink -> IntStream.range(0, byAge.size())
                .forEach(age -> sink.entry(
                        0, age, output -> Arrays.stream(byAge.get(age)).forEach(output::writeDouble)));
    }

    @Override
    public void restore(SavedState state) {
        state.forEachEntry((age, input) -> {
            double[] point = new double[function.dimensions().size()];
            Arrays.setAll(point, dimension -> input.readDouble());
            add(point);
        });
    }
}
