package pumphouse.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.rows.Schema;
import pumphouse.rows.TimeField;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Frame;
import pumphouse.sql.plan.JoinCondition;
import pumphouse.sql.plan.JoinSide;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.SlidingFunction;
import pumphouse.sql.plan.SortKey;
import pumphouse.sql.plan.TableFunction;
import pumphouse.sql.plan.Tumbling;

/** Says in one line what a node of a plan does. */
final class StepText implements PlanNode.Visitor<String> {
    @Override
    public String scan(PlanNode.Scan node) {
        return "Scan " + Names.quote(node.stream()) + clause(" with ", list(node.metadata(), Enum::name));
    }

    @Override
    public String tableScan(PlanNode.TableScan node) {
        return "Scan table " + Names.quote(node.table());
    }

    @Override
    public String values(PlanNode.Values node) {
        return "Values " + list(node.rows(), row -> "(" + list(row, value -> sql(node.schema(), value)) + ")");
    }

    @Override
    public String once(PlanNode.Once node) {
        return "Once, at the start";
    }

    @Override
    public String project(PlanNode.Project node) {
        Schema input = node.input().schema();
        String columns = list(IntStream.range(0, node.columns().size()).boxed().toList(), index -> {
            String value = sql(input, node.columns().get(index));
            boolean named = value.equals(column(node.schema(), index))
                    || value.equals(node.schema().field(index).name());
            return named ? value : value + " AS " + column(node.schema(), index);
        });
        String filter = node.filter() == null ? "" : " where " + sql(input, node.filter());
        return "Project " + (columns.isEmpty() ? "no column" : columns) + filter;
    }

    @Override
    public String setRowtime(PlanNode.SetRowtime node) {
        return "Set ROWTIME to " + column(node.schema(), node.column());
    }

    @Override
    public String union(PlanNode.Union node) {
        return "Union";
    }

    @Override
    public String tumble(PlanNode.Tumble node) {
        return "Tumble " + window(node, node.window()) + groups(node, node.keys(), node.aggregates());
    }

    @Override
    public String stagger(PlanNode.Stagger node) {
        return "Stagger for " + length(node.range()) + groups(node, node.keys(), node.aggregates());
    }

    @Override
    public String hop(PlanNode.Hop node) {
        return "Hop for " + length(node.range()) + " every " + length(node.every())
                + groups(node, node.keys(), node.aggregates());
    }

    @Override
    public String session(PlanNode.Session node) {
        return "Session with a gap of " + length(node.gap()) + groups(node, node.keys(), node.aggregates());
    }

    @Override
    public String inTimeOrder(PlanNode.InTimeOrder node) {
        return "Put in time order";
    }

    @Override
    public String accumulate(PlanNode.Accumulate node) {
        return "Keep the table" + groups(node, node.keys(), node.aggregates());
    }

    @Override
    public String rank(PlanNode.Rank node) {
        return "Keep the first " + node.limit() + clause(" of each ", columns(node.schema(), node.keys()))
                + clause(", by ", sortKeys(node.schema(), node.order())) + (node.newestFirst() ? ", newest first" : "");
    }

    @Override
    public String over(PlanNode.Over node) {
        Schema input = node.input().schema();
        return "Slide" + clause(" by ", columns(input, node.keys())) + ": "
                + list(node.functions(), function -> sliding(input, function) + " over " + frame(function.frame()));
    }

    @Override
    public String distinct(PlanNode.Distinct node) {
        return "Distinct " + window(node, node.window()) + clause(" by ", columns(node.schema(), node.keys()));
    }

    @Override
    public String groupSort(PlanNode.GroupSort node) {
        return "Sort " + (node.window() == null ? "each closed window" : window(node, node.window()))
                + clause(" by ", sortKeys(node.schema(), node.keys()))
                + (node.limit() == Long.MAX_VALUE ? "" : ", keeping " + node.limit())
                + (node.withTies() ? " with ties" : "");
    }

    @Override
    public String timeSort(PlanNode.TimeSort node) {
        return "Sort by time " + column(node.schema(), node.column()) + " within " + length(node.within())
                + clause(", then by ", sortKeys(node.schema(), node.furtherKeys()));
    }

    @Override
    public String tableJoin(PlanNode.TableJoin node) {
        return "Table join, " + node.kind() + condition(node, node.condition());
    }

    @Override
    public String streamJoin(PlanNode.StreamJoin node) {
        return "Stream join of " + side(node.left()) + " with " + side(node.right())
                + condition(node, node.condition());
    }

    @Override
    public String apply(PlanNode.Apply node) {
        Schema input = node.input().schema();
        if (node.function() instanceof TableFunction.RandomCutForest forest) {
            return "Random cut forest of " + forest.trees() + " trees over " + columns(input, forest.dimensions());
        }
        return node.function() instanceof TableFunction.Hotspots hotspots
                ? "Hotspots over " + columns(input, hotspots.dimensions())
                : "Group rank by " + column(input, ((TableFunction.GroupRank) node.function()).rankBy());
    }

    @Override
    public String alert(PlanNode.Alert node) {
        Schema input = node.input().schema();
        return "Alert" + clause(" by ", columns(input, node.keys()))
                + " when " + (node.condition() < 0 ? "silent" : column(input, node.condition()))
                + (node.holdFor() == 0 ? "" : " for " + length(node.holdFor()))
                + (node.resolveCondition() < 0 ? "" : ", resolved when " + column(input, node.resolveCondition()))
                + (node.expireAfter() == 0 ? "" : ", expiring after " + length(node.expireAfter()));
    }

    private static String window(PlanNode.Unary node, Tumbling window) {
        Schema input = node.input().schema();
        List<String> keys = new ArrayList<>();
        window.timeKeys().forEach(key -> keys.add(sql(input, key)));
        window.dataKeys().forEach(key -> keys.add(column(input, key)));
        return keys.isEmpty() ? "the whole input" : "until " + String.join(" or ", keys) + " changes";
    }

    private static String groups(PlanNode.Unary node, List<Integer> keys, List<Aggregate> aggregates) {
        Schema input = node.input().schema();
        return clause(", by ", columns(input, keys)) + clause(": ", list(aggregates, each -> aggregate(input, each)));
    }

    private static String aggregate(Schema input, Aggregate aggregate) {
        String argument = aggregate.argument() == Aggregate.NO_ARGUMENT ? "*" : column(input, aggregate.argument());
        return aggregate.kind() + (aggregate.distinct() ? "(DISTINCT " : "(") + argument + ")";
    }

    private static String sliding(Schema input, SlidingFunction function) {
        if (function instanceof SlidingFunction.Navigation navigation) {
            return (navigation.direction() == SlidingFunction.Direction.LAG ? "LAG(" : "NTH_VALUE(")
                    + columns(input, List.of(navigation.argument(), navigation.offset())) + ")";
        }
        return aggregate(input, ((SlidingFunction.OfAggregate) function).aggregate());
    }

    private static String frame(Frame frame) {
        return switch (frame.unit()) {
            case ROWS -> lastRows(frame.preceding());
            case RANGE -> length(frame.preceding());
            case UNBOUNDED -> "every row";
        };
    }

    private static String lastRows(long preceding) {
        return preceding == 0 ? "the last row" : "the last " + (preceding + 1) + " rows";
    }

    private static String side(JoinSide side) {
        String rows;
        if (side.versions() != null) {
            rows = "the table as of each row";
        } else if (side.endColumn() >= 0) {
            rows = "joined rows";
        } else if (side.rows() >= 0) {
            rows = lastRows(side.rows());
        } else if (side.preceding() == Long.MAX_VALUE) {
            rows = "every row";
        } else {
            rows = side.preceding() == 0 ? "the current rows" : "the last " + length(side.preceding());
        }
        return rows
                + (side.following() == 0 ? "" : " and the next " + length(side.following()))
                + (side.outer() ? " (outer)" : "");
    }

    private static String condition(PlanNode join, JoinCondition condition) {
        Schema left = join.inputs().get(0).schema();
        Schema right = join.inputs().get(1).schema();
        List<String> keys = new ArrayList<>();
        for (int key = 0; key < condition.leftKeys().size(); key++) {
            keys.add(column(left, condition.leftKeys().get(key)) + " = "
                    + column(right, condition.rightKeys().get(key)));
        }
        return clause(", on ", String.join(" and ", keys))
                + (condition.residual() == null ? "" : ", where " + sql(left.concat(right), condition.residual()));
    }

    private static String sortKeys(Schema schema, List<SortKey> keys) {
        return list(keys, key -> column(schema, key.column()) + (key.descending() ? " DESC" : ""));
    }

    /** In the largest unit that divides it. */
    static String length(long millis) {
        for (TimeField unit : TimeField.values()) {
            if (!unit.countsMonths() && millis > 0 && millis % unit.size() == 0) {
                long count = millis / unit.size();
                return count + " " + unit.name().toLowerCase(Locale.ROOT) + (count == 1 ? "" : "s");
            }
        }
        return millis + " ms";
    }

    static String sql(Schema input, Expression expression) {
        return expression.toSql(index -> column(input, index));
    }

    static String column(Schema schema, int index) {
        return Names.quote(schema.field(index).name());
    }

    static String columns(Schema schema, List<Integer> indexes) {
        return list(indexes, index -> column(schema, index));
    }

    private static <T> String list(List<T> items, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(", "));
    }

    private static String clause(String opening, String content) {
        return content.isEmpty() ? "" : opening + content;
    }
}
