package pumphouse.sql.pruning;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.JoinSide;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.SlidingFunction;
import pumphouse.sql.plan.SortKey;
import pumphouse.sql.plan.TableFunction;
import pumphouse.sql.plan.Tumbling;

/** A node that {@link Pruner} has rebuilt, and for each of its columns the number that it had before, in rising order. */
record Pruned(PlanNode node, List<Integer> columns) {
    /** A node that has lost no column. */
    static Pruned whole(PlanNode node) {
        return new Pruned(node, IntStream.range(0, node.schema().size()).boxed().toList());
    }

    Schema schema() {
        return node.schema();
    }

    /** A node above this one, with the same columns. */
    Pruned under(PlanNode above) {
        return new Pruned(above, columns);
    }

    /** Where an old column is now. -1 stands for no column, before and after. */
    int at(int old) {
        return old < 0 ? old : Collections.binarySearch(columns, old);
    }

    List<Integer> at(List<Integer> old) {
        return old.stream().map(this::at).toList();
    }

    Expression at(Expression old) {
        return Columns.renumber(old, this::at);
    }

    Tumbling at(Tumbling old) {
        return new Tumbling(old.timeKeys(), old.endsInclusively(), at(old.dataKeys()));
    }

    Aggregate at(Aggregate old) {
        return new Aggregate(
                old.kind(), at(old.argument()), old.distinct(), old.ignoreNulls(), old.parameter(), old.type());
    }

    SlidingFunction at(SlidingFunction old) {
        if (old instanceof SlidingFunction.Navigation call) {
            return new SlidingFunction.Navigation(
                    call.direction(),
                    at(call.argument()),
                    at(call.offset()),
                    call.largestOffset(),
                    at(call.fallback()),
                    call.ignoreNulls(),
                    call.frame());
        }
        return new SlidingFunction.OfAggregate(at(((SlidingFunction.OfAggregate) old).aggregate()), old.frame());
    }

    TableFunction at(TableFunction old) {
        if (old instanceof TableFunction.RandomCutForest forest) {
            return new TableFunction.RandomCutForest(
                    at(forest.dimensions()),
                    forest.trees(),
                    forest.sampleSize(),
                    forest.timeDecay(),
                    forest.shingleSize(),
                    forest.explained(),
                    forest.directional());
        }
        if (old instanceof TableFunction.Hotspots spots) {
            return new TableFunction.Hotspots(
                    at(spots.dimensions()), spots.windowSize(), spots.scanRadius(), spots.minimumPoints());
        }
        TableFunction.GroupRank rank = (TableFunction.GroupRank) old;
        return new TableFunction.GroupRank(
                at(rank.rankBy()), rank.descending(), rank.outputOrder(), rank.maxIdle(), rank.outputMax());
    }

    /** The side of a join that reads this node. */
    JoinSide side(JoinSide old) {
        JoinSide.Versions versions = old.versions();
        JoinSide.Versions moved = versions == null
                ? null
                : new JoinSide.Versions(at(versions.key()), versions.replace(), at(versions.present()));
        return new JoinSide(
                node, old.preceding(), old.following(), old.rows(), at(old.endColumn()), old.outer(), moved);
    }

    List<SortKey> sortKeys(List<SortKey> old) {
        return old.stream()
                .map(key -> new SortKey(at(key.column()), key.descending(), key.nullsFirst()))
                .toList();
    }
}
