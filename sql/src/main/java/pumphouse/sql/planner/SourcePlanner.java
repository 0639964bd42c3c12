package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.TypeKind;
import pumphouse.sql.Environment;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.plan.ReferenceTable;
import pumphouse.sql.plan.Source;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Statement.ColumnDefinition;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Plans sources and reference tables, asking the environment for the columns of those that declare none. */
final class SourcePlanner {
    private final Compilation compilation;
    private final Environment environment;

    SourcePlanner(Compilation compilation, Environment environment) {
        this.compilation = compilation;
        this.environment = environment;
    }

    Source source(Statement.CreateSource statement) {
        Name name = statement.name();
        Options options = environment.sourceOptions(name.value(), statement.options());
        List<RecordField> fields = ColumnLists.recordFields(statement.columns());
        if (fields.isEmpty()) {
            fields = compilation
                    .guesses()
                    .fields("source " + name.value(), () -> environment.discoverSource(name.value(), options))
                    .orElseThrow(() -> noColumns(name, "--input"));
        }
        return source(name, new RecordLayout(fields, options), statement.columns());
    }

    Optional<Source> discoverSource(Name name) {
        Options options = environment.sourceOptions(name.value(), new Options(Map.of(), name.span()));
        return compilation
                .guesses()
                .fields("source " + name.value(), () -> environment.discoverUndeclaredSource(name.value(), options))
                .map(fields -> source(name, new RecordLayout(fields, options), List.of()));
    }

    ReferenceTable reference(Statement.CreateReference statement) {
        Name name = statement.name();
        for (ColumnDefinition column : statement.columns()) {
            if (column.formula() != null) {
                throw new SqlException(
                        ErrorCode.UNSUPPORTED,
                        column.name().span(),
                        "A reference table cannot have a computed column",
                        "Compute " + column.name() + " in a view over the table.");
            }
        }
        List<RecordField> fields = ColumnLists.recordFields(statement.columns());
        if (fields.isEmpty()) {
            fields = compilation
                    .guesses()
                    .fields(
                            "table " + name.value(),
                            () -> environment.discoverReference(name.value(), statement.options()))
                    .orElseThrow(() -> noColumns(name, "--reference"));
        }
        return new ReferenceTable(name.value(), new RecordLayout(fields, statement.options()));
    }

    Optional<ReferenceTable> discoverReference(Name name) {
        Options options = new Options(Map.of(), name.span());
        return compilation
                .guesses()
                .fields("table " + name.value(), () -> environment.discoverReference(name.value(), options))
                .map(fields -> new ReferenceTable(name.value(), new RecordLayout(fields, options)));
    }

    /**
     * The source, decoding just the fields behind the {@code wanted} columns, and those that decide whether a record
     * gives a row at all: what is computed, what is NOT NULL, and the event time.
     */
    static Source reading(Source source, IntPredicate wanted) {
        Source.EventTime eventTime = source.eventTime();
        BitSet timeColumns = eventTime == null ? new BitSet() : Columns.readBy(eventTime.time());
        BitSet fields = new BitSet();
        for (int column = 0; column < source.columns().size(); column++) {
            Expression value = source.columns().get(column);
            boolean decisive = timeColumns.get(column)
                    || !(value instanceof ColumnRef)
                    || !source.schema().field(column).nullable();
            if (decisive || wanted.test(column)) {
                fields.or(Columns.readBy(value));
            }
        }
        Set<Integer> read = fields.stream().boxed().collect(Collectors.toSet());
        return new Source(source.name(), source.schema(), source.layout(), source.columns(), eventTime, read);
    }

    /** Columns stand in their declared order, after any that were discovered. A formula may use those before it. */
    private Source source(Name name, RecordLayout layout, List<ColumnDefinition> declared) {
        Schema read = layout.schema();
        List<QueryColumn> visible = new ArrayList<>();
        for (int index = 0; index < read.size(); index++) {
            QueryColumn column = QueryColumn.of(read.field(index).name(), Columns.ref(read, index), name.span());
            RecordField field = layout.fields().get(index);
            visible.add(field.discovered() ? column.asDiscovered(field) : column);
        }
        List<Field> fields = new ArrayList<>(read.fields());
        List<Expression> values = new ArrayList<>(Columns.all(read));
        boolean discovered = declared.stream().allMatch(column -> column.formula() != null);
        for (int position = 0; position < declared.size(); position++) {
            Name column = declared.get(position).name();
            Term formula = declared.get(position).formula();
            if (formula != null) {
                Expression value = compute(column, formula, visible);
                int place = discovered ? fields.size() : position;
                visible.add(QueryColumn.of(column.value(), value, column.span()));
                fields.add(place, new Field(column.value(), value.type()));
                values.add(place, value);
            }
        }
        Schema schema = new Schema(fields);
        Source.EventTime eventTime = TimeOptions.eventTime(layout.options(), schema, values);
        return new Source(name.value(), schema, layout, values, eventTime, Set.of());
    }

    private Expression compute(Name column, Term formula, List<QueryColumn> visible) {
        compilation.budget().spend(visible.size(), column.span());
        if (visible.stream().anyMatch(other -> column.is(other.name()))) {
            throw new SqlException(
                    ErrorCode.DUPLICATE_NAME,
                    column.span(),
                    "The records already have a field called " + column,
                    "Choose another name.");
        }
        Binder binder = new Binder(new QueryPlanner(compilation), new Scope(visible, true));
        Expression value = binder.plain(formula, "a computed column");
        if (value.type().kind() == TypeKind.NULL || value.type().kind().isInterval()) {
            throw new SqlException(
                    ErrorCode.INVALID_TYPE,
                    formula.span(),
                    "Column " + column + " cannot be of type " + value.type(),
                    "CAST the value to the type that it should have.");
        }
        return value;
    }

    private static SqlException noColumns(Name name, String option) {
        return new SqlException(
                ErrorCode.UNKNOWN_COLUMN,
                name.span(),
                name + " declares no columns to read, and there is no sample to discover them from",
                "List its columns, or give a sample with " + option + ".");
    }
}
