package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.planner.QueryColumn.Reach;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/**
 * A planned query, or something that a query reads. Its node may have columns that no name leads to.
 *
 * @param trends one for each column of the node
 * @param finite whether it is a table rather than a stream
 */
record Relation(PlanNode node, List<Trend> trends, boolean finite, List<QueryColumn> columns) {
    /** Every column of the node under its own name, with nothing known of its trend. */
    static Relation of(PlanNode node, boolean finite, Span span) {
        Schema schema = node.schema();
        List<QueryColumn> columns = IntStream.range(0, schema.size())
                .mapToObj(index -> QueryColumn.of(schema.field(index).name(), Columns.ref(schema, index), span))
                .toList();
        return new Relation(node, Collections.nCopies(schema.size(), Trend.NONE), finite, columns);
    }

    Relation with(List<QueryColumn> other) {
        return new Relation(node, trends, finite, other);
    }

    Relation withoutRowtime() {
        return with(columns.stream().filter(column -> !column.isRowtime()).toList());
    }

    /** As FROM offers it: under one qualifier, with the hidden ROWTIME in place of any that was selected. */
    Relation as(String qualifier, Span span) {
        List<QueryColumn> offered = new ArrayList<>(withoutRowtime().columns());
        if (!finite) {
            offered.add(QueryColumn.of(QueryColumn.ROWTIME, new Expression.Rowtime(), span)
                    .reachable(Reach.BY_NAME));
        }
        return with(
                offered.stream().map(column -> column.qualifiedBy(qualifier)).toList());
    }

    /** With a column list applied, if there is one. A record counts as one column, and ROWTIME need not be counted. */
    Relation renamed(List<Name> names) {
        if (names.isEmpty()) {
            return this;
        }
        ColumnLists.checkDistinct(names);
        Relation renaming = namedParts().size() == names.size() ? this : withoutRowtime();
        List<List<QueryColumn>> parts = renaming.namedParts();
        if (parts.size() != names.size()) {
            throw new SqlException(
                    ErrorCode.COLUMN_COUNT,
                    names.get(Math.min(parts.size(), names.size() - 1)).span(),
                    "The list has " + Wording.count(names.size(), "name") + " for "
                            + Wording.count(parts.size(), "column"),
                    "Name every column, in order. ROWTIME does not count.");
        }
        List<QueryColumn> renamed = new ArrayList<>();
        for (int part = 0; part < parts.size(); part++) {
            String name = names.get(part).value();
            for (QueryColumn column : parts.get(part)) {
                renamed.add(column.record().isEmpty() ? column.named(name) : column.inRecord(name));
            }
        }
        columns.stream().filter(column -> column.reach() != Reach.BY_STAR).forEach(renamed::add);
        return with(renamed);
    }

    /** The columns of {@code *}, with the fields of each record together. */
    private List<List<QueryColumn>> namedParts() {
        List<List<QueryColumn>> parts = new ArrayList<>();
        String record = "";
        for (QueryColumn column : columns) {
            if (column.reach() == Reach.BY_STAR) {
                if (column.record().isEmpty() || !column.record().equals(record)) {
                    parts.add(new ArrayList<>());
                }
                parts.get(parts.size() - 1).add(column);
                record = column.record();
            }
        }
        return parts;
    }
}
