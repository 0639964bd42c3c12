package pumphouse.runtime.server;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Part;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Aggregate;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.plan.Table;

/**
 * What a view stores, in a form that is equal for two versions of it that differ only in names and in order.
 *
 * @param input what lies below the projections of its pump
 * @param conditions those of the projections, over {@code input}
 * @param columns the feed's, over {@code input}
 * @param keys those of {@code columns} that it groups by; null if it has no groups
 * @param aggregates each as its kind and its argument. Every view can count its rows, so COUNT(*) is left out
 */
record ViewFeed(
        PlanNode input,
        Set<Expression> conditions,
        List<Expression> columns,
        @Nullable Set<Expression> keys,
        Set<Map.Entry<Aggregate.Kind, Expression>> aggregates) {
    /** Empty if it is a table. */
    static Optional<ViewFeed> of(Plan plan, Table view) {
        return plan.streams().stream()
                .filter(stream -> view.isView() && stream.name().equals(view.feed()))
                .findFirst()
                .map(stream -> of(stream, view.shape()));
    }

    private static ViewFeed of(StreamDefinition feed, Table.Shape shape) {
        List<Expression> columns = new ArrayList<>();
        feed.schema().fields().forEach(field -> columns.add(new Expression.ColumnRef(columns.size(), field.type())));
        List<Expression> conditions = new ArrayList<>();
        PlanNode node = feed.pumps().get(0).query();
        while (node instanceof PlanNode.Project project) {
            UnaryOperator<Expression> inline =
                    value -> value.mapLeaves(leaf -> leaf instanceof Expression.ColumnRef column
                            ? project.columns().get(column.index())
                            : leaf);
            columns.replaceAll(inline);
            conditions.replaceAll(inline);
            Optional.ofNullable(project.filter()).ifPresent(conditions::add);
            node = project.input();
        }
        if (!(shape instanceof Table.Grouped grouped)) {
            return new ViewFeed(node, Set.copyOf(conditions), columns, null, Set.of());
        }
        return new ViewFeed(
                node,
                Set.copyOf(conditions),
                columns,
                Set.copyOf(columns.subList(0, grouped.keyCount())),
                grouped.aggregates().stream()
                        .filter(aggregate -> aggregate.argument() != Aggregate.NO_ARGUMENT)
                        .map(aggregate -> Map.entry(aggregate.kind(), columns.get(aggregate.argument())))
                        .collect(Collectors.toSet()));
    }

    /** Whether this stores all that {@code other} does, of the same rows. {@code kept} is as in {@link Changes#kept}. */
    boolean extendsFeed(ViewFeed other, Set<Part> kept) {
        List<Expression> unmatched = new ArrayList<>(columns);
        return input.equals(other.input)
                && input.scans()
                        .allMatch(scan ->
                                scan.stream().equals(Plan.ERROR_STREAM) || kept.contains(Part.of(scan.stream())))
                && conditions.equals(other.conditions)
                && Objects.equals(keys, other.keys)
                && aggregates.containsAll(other.aggregates)
                && other.columns.stream().allMatch(unmatched::remove);
    }
}
