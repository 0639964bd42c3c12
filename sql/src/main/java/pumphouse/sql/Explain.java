package pumphouse.sql;

import java.util.List;
import java.util.stream.Collectors;
import pumphouse.rows.Schema;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.ReferenceTable;
import pumphouse.sql.plan.Sink;
import pumphouse.sql.plan.Source;
import pumphouse.sql.plan.StreamDefinition;
import pumphouse.sql.plan.Table;

/** Shows a plan as text: each pump is a tree of steps, whose rows flow from the bottom up. */
public final class Explain {
    private final StringBuilder text = new StringBuilder();

    private Explain() {}

    public static String of(Plan plan) {
        Explain explain = new Explain();
        plan.sources().forEach(explain::source);
        for (ReferenceTable table : plan.references()) {
            explain.heading("REFERENCE TABLE", table.name(), table.layout().schema());
        }
        for (StreamDefinition stream : plan.streams()) {
            explain.heading("STREAM", stream.name(), stream.schema());
            for (StreamDefinition.Pump pump : stream.pumps()) {
                explain.line(1, "PUMP " + Names.quote(pump.name()));
                explain.tree(2, pump.query());
            }
        }
        for (Table table : plan.tables()) {
            explain.heading(table.isView() ? "MATERIALIZED VIEW" : "TABLE", table.name(), table.schema());
            explain.line(1, "stores " + Names.quote(table.feed()));
        }
        for (Sink sink : plan.sinks()) {
            explain.line(0, "SINK " + Names.quote(sink.name()) + " FROM " + Names.quote(sink.stream()));
        }
        return explain.text.toString();
    }

    /** The line for one step. */
    public static String of(PlanNode step) {
        return step.accept(new StepText()).replaceAll("\\p{Cc}", " ");
    }

    private void source(Source source) {
        heading("SOURCE", source.name(), source.schema());
        Schema fields = source.layout().schema();
        List<Integer> read = source.readFields().stream().sorted().toList();
        line(1, "decodes " + (read.isEmpty() ? "no field" : StepText.columns(fields, read)));
        for (int column = 0; column < source.columns().size(); column++) {
            Expression value = source.columns().get(column);
            if (!(value instanceof Expression.ColumnRef)) {
                line(1, StepText.column(source.schema(), column) + " is " + StepText.sql(fields, value));
            }
        }
        Source.EventTime time = source.eventTime();
        if (time != null) {
            String rowtime = StepText.sql(source.schema(), time.time());
            line(1, "ROWTIME is " + rowtime + ", with a lateness of " + StepText.length(time.lateness()));
        }
    }

    private void heading(String kind, String name, Schema schema) {
        String columns = schema.fields().stream()
                .map(field -> Names.quote(field.name()) + " " + field.type() + (field.nullable() ? "" : " NOT NULL"))
                .collect(Collectors.joining(", "));
        line(0, kind + " " + Names.quote(name) + " (" + columns + ")");
    }

    private void tree(int depth, PlanNode node) {
        line(depth, node.accept(new StepText()));
        for (PlanNode input : node.inputs()) {
            tree(depth + 1, input);
        }
    }

    /** Literals and discovered names may hold anything, and none of it may reach a terminal as a command. */
    private void line(int depth, String line) {
        text.append("  ".repeat(depth)).append(line.replaceAll("\\p{Cc}", " ")).append('\n');
    }
}
