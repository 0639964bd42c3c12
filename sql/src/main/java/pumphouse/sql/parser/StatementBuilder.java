package pumphouse.sql.parser;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Statement.ColumnDefinition;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** Makes the syntax tree of a statement. */
final class StatementBuilder {
    private final Places places;
    private final QueryBuilder queries;
    private final TermBuilder terms;
    private final Literals literals;
    private final TypeNames types;

    StatementBuilder(Places places) {
        this.places = places;
        queries = new QueryBuilder(places);
        terms = queries.terms();
        literals = new Literals(places);
        types = new TypeNames(places);
    }

    Statement statement(SqlParser.StatementContext statement) {
        boolean replaces = statement.REPLACE() != null;
        SqlParser.DefinitionContext definition = statement.definition();
        Name name = places.name(definition.getRuleContext(SqlParser.NameContext.class, 0));
        if (definition instanceof SqlParser.CreateStreamContext stream) {
            return new Statement.CreateStream(name, replaces, columns(stream.columns()));
        }
        if (definition instanceof SqlParser.CreatePumpContext pump) {
            return new Statement.CreatePump(
                    name, replaces, places.name(pump.name(1)), places.names(pump.names()), queries.query(pump.query()));
        }
        if (definition instanceof SqlParser.CreateViewContext view) {
            return new Statement.CreateView(name, replaces, places.names(view.names()), queries.query(view.query()));
        }
        if (definition instanceof SqlParser.CreateFunctionContext function) {
            return function(name, replaces, function);
        }
        if (definition instanceof SqlParser.CreateSourceContext source) {
            return new Statement.CreateSource(
                    name, replaces, columns(source.columns()), options(source.optionList(), name));
        }
        if (definition instanceof SqlParser.CreateReferenceContext table) {
            return new Statement.CreateReference(
                    name, replaces, columns(table.columns()), options(table.optionList(), name));
        }
        if (definition instanceof SqlParser.CreateTableContext table) {
            return table(name, replaces, table);
        }
        if (definition instanceof SqlParser.CreateMaterializedViewContext view) {
            return new Statement.CreateMaterializedView(
                    name,
                    replaces,
                    places.names(view.names()),
                    options(view.optionList(), name),
                    queries.query(view.query()));
        }
        if (definition instanceof SqlParser.CreateSinkContext sink) {
            return new Statement.CreateSink(
                    name, replaces, places.name(sink.name(1)), options(sink.optionList(), name));
        }
        return alert(name, replaces, (SqlParser.CreateAlertContext) definition);
    }

    private Statement table(Name name, boolean replaces, SqlParser.CreateTableContext table) {
        List<Name> key = places.names(table.names());
        for (SqlParser.ColumnContext column : table.column()) {
            if (!column.PRIMARY().isEmpty() && !key.isEmpty()) {
                throw new SqlException(
                        ErrorCode.SYNTAX,
                        places.of(column),
                        "A table has one primary key",
                        "For a key of several columns, end the list with PRIMARY KEY (a, b).");
            }
            key = column.PRIMARY().isEmpty() ? key : List.of(places.name(column.name()));
        }
        return new Statement.CreateTable(
                name,
                replaces,
                table.column().stream().map(this::column).toList(),
                key,
                options(table.optionList(), name));
    }

    Statement result(SqlParser.ResultContext result) {
        Name stream = new Name(Plan.DESTINATION, Plan.DESTINATION, places.of(result.getStart()));
        return new Statement.Result(stream, queries.query(result.query()));
    }

    private Statement function(Name name, boolean replaces, SqlParser.CreateFunctionContext function) {
        List<Statement.Parameter> parameters = function.parameter().stream()
                .map(parameter -> new Statement.Parameter(places.name(parameter.name()), types.type(parameter.type())))
                .toList();
        boolean strict = function.trait().stream().anyMatch(trait -> trait.RETURNS() != null);
        return new Statement.CreateFunction(
                name, replaces, parameters, types.type(function.type()), strict, terms.visit(function.expression()));
    }

    private Statement alert(Name name, boolean replaces, SqlParser.CreateAlertContext alert) {
        return new Statement.CreateAlert(
                name,
                replaces,
                places.name(alert.name(1)),
                queries.partition(alert.partitionBy()),
                terms.optional(alert.condition),
                terms.optional(alert.silence == null ? alert.hold : alert.silence),
                terms.optional(alert.message),
                terms.optional(alert.resolveCondition),
                terms.optional(alert.resolveMessage),
                terms.optional(alert.expiry));
    }

    private List<ColumnDefinition> columns(SqlParser.@Nullable ColumnsContext columns) {
        List<SqlParser.ColumnContext> all = columns == null ? List.of() : columns.column();
        for (SqlParser.ColumnContext column : all) {
            if (!column.PRIMARY().isEmpty()) {
                throw new SqlException(
                        ErrorCode.MISPLACED,
                        places.of(column),
                        "Only a table has a primary key",
                        "Remove it, or write CREATE TABLE.");
            }
        }
        return all.stream().map(this::column).toList();
    }

    private ColumnDefinition column(SqlParser.ColumnContext column) {
        Name name = places.name(column.name());
        if (column.type() == null) {
            return new ColumnDefinition(name, SqlType.NULL, true, null, terms.visit(column.expression()));
        }
        if (column.string().size() > 1) {
            throw new SqlException(
                    ErrorCode.SYNTAX, places.of(column.string(1)), "Column " + name + " has two paths", "Keep one.");
        }
        Located path = column.string().isEmpty() ? null : located(column.string(0));
        return new ColumnDefinition(
                name, types.columnType(column.type()), column.NOT().isEmpty(), path, null);
    }

    private Options options(SqlParser.@Nullable OptionListContext list, Name owner) {
        Map<String, Located> values = new LinkedHashMap<>();
        for (SqlParser.OptionContext option : list == null ? List.<SqlParser.OptionContext>of() : list.option()) {
            Name name = places.name(option.getStart());
            if (values.put(name.value().toLowerCase(Locale.ROOT), value(option)) != null) {
                throw new SqlException(
                        ErrorCode.INVALID_OPTION, name.span(), "Option " + name + " is given twice", "Keep one.");
            }
        }
        return new Options(values, owner.span());
    }

    private Located value(SqlParser.OptionContext option) {
        if (option.string() != null) {
            return located(option.string());
        }
        String sign = option.MINUS() == null ? "" : "-";
        return new Located(sign + option.getStop().getText().toLowerCase(Locale.ROOT), places.of(option.getStop()));
    }

    private Located located(SqlParser.StringContext string) {
        return new Located(literals.text(string), places.of(string));
    }
}
