package pumphouse.sql.planner;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.Environment;
import pumphouse.sql.Names;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.PlanNode.Metadata;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.plan.ReferenceTable;
import pumphouse.sql.plan.Source;
import pumphouse.sql.plan.Table;
import pumphouse.sql.pruning.Pruner;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Everything that a query can read, by name. Each is planned once, when it is first asked for. */
final class Catalog {
    private final Compilation compilation;
    private final Declarations declarations;
    private final SourcePlanner sourcePlanner;
    private final Set<String> names = new LinkedHashSet<>();
    private final Map<String, Relation> planned = new HashMap<>();
    private final Set<String> inProgress = new HashSet<>();
    private final Map<String, Source> sources = new LinkedHashMap<>();
    private final Map<String, ReferenceTable> references = new LinkedHashMap<>();
    private final Map<String, PlanNode> ownQueries = new HashMap<>();
    private final Map<String, Table> tables = new LinkedHashMap<>();
    private @Nullable Statement reader;

    Catalog(Compilation compilation, Declarations declarations, Environment environment) {
        this.compilation = compilation;
        this.declarations = declarations;
        sourcePlanner = new SourcePlanner(compilation, environment);
        names.addAll(declarations.readable().keySet());
        names.add(Plan.ERROR_STREAM);
    }

    /** Says whose names are looked up from now on. */
    void readOnBehalfOf(Statement statement) {
        reader = statement;
    }

    /** The rows that {@code name} stands for. A name that nothing declares is offered to the environment. */
    Relation open(Name name) {
        String found = Names.match(name.value(), names).orElseGet(() -> discover(name));
        Statement definition = definition(found);
        Relation relation = planned.get(found);
        if (relation == null) {
            if (!inProgress.add(found)) {
                throw new SqlException(
                        ErrorCode.CYCLE, name.span(), name + " is defined in terms of itself", "Read another stream.");
            }
            relation = definition == null ? undeclared(found, name.span()) : declared(definition);
            planned.put(found, relation);
        }
        return relation;
    }

    /** What a name in FROM stands for. A table or a view can only be joined. */
    JoinPlanner.Side openForReading(Name name) {
        Relation rows = open(name);
        return table(name)
                .map(table -> TableReadings.asOf(table, rows, name.span()))
                .orElseGet(() -> new JoinPlanner.Side(rows, Visibility.INSTANT));
    }

    /** What an alert reads: a stream, or the changes of a table or a view. */
    Relation watched(Name name) {
        Relation rows = open(name);
        return table(name).isPresent() ? changes(name) : rows;
    }

    Relation changes(Name name) {
        Relation feed = open(name);
        Table table = table(name)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.MISPLACED,
                        name.span(),
                        "CHANGES takes a table or a materialized view, and " + name + " is neither",
                        "Read a stream by its name alone."));
        return TableReadings.changes(table, feed, name.span());
    }

    /** The table or view of that name, once it has been opened. */
    Optional<Table> table(Name name) {
        return Names.match(name.value(), names).map(tables::get);
    }

    List<Table> tables() {
        return List.copyOf(tables.values());
    }

    /** The stream or table that a pump inserts into. */
    Statement target(Name name) {
        String found = Names.match(name.value(), names).orElse(null);
        if (found == null) {
            throw unknown(name, "Declare it first: CREATE STREAM " + name + " (column type, ...).");
        }
        Statement definition = definition(found);
        if (definition instanceof Statement.CreateStream || definition instanceof Statement.CreateTable) {
            return definition;
        }
        throw new SqlException(
                ErrorCode.INVALID_TARGET,
                name.span(),
                name + " can be read, but a pump cannot insert into it",
                "A pump writes what CREATE STREAM or CREATE TABLE declares.");
    }

    String streamForSink(Name name) {
        String found = Names.match(name.value(), names)
                .orElseThrow(() -> unknown(name, Wording.suggest(name.value(), names, "streams")));
        if (references.containsKey(found) || declarations.readable().get(found) instanceof Statement.CreateView) {
            throw new SqlException(
                    ErrorCode.INVALID_TARGET,
                    name.span(),
                    "A sink reads a stream, a source or an alert, and " + name + " is none of them",
                    "Pump it into a stream, and let the sink read that.");
        }
        return found;
    }

    /** The columns of the stream called {@code found}, as its declaration spells them. */
    List<String> spellings(Name name, String found) {
        Map<String, String> typed = new HashMap<>();
        TypedNames.of(declarations.readable().get(found))
                .forEach(column -> typed.putIfAbsent(column.value(), column.spelling()));
        Schema all = open(name).node().schema();
        Schema schema = sources.containsKey(found) ? sources.get(found).schema() : all;
        return schema.names().stream()
                .map(column -> typed.getOrDefault(column, column))
                .toList();
    }

    /** The query behind an alert, a materialized view or a result that has been opened. */
    PlanNode ownQuery(Name stream) {
        return requireNonNull(ownQueries.get(stream.value()));
    }

    List<Source> sources() {
        return List.copyOf(sources.values());
    }

    List<ReferenceTable> references() {
        return List.copyOf(references.values());
    }

    private @Nullable Statement definition(String name) {
        Statement definition = declarations.readable().get(name);
        if (definition != null && reader != null) {
            declarations.checkNotRedefinedAfter(reader, definition);
        }
        return definition;
    }

    private String discover(Name name) {
        if (names.stream().noneMatch(name.value()::equalsIgnoreCase)) {
            Optional<ReferenceTable> table = sourcePlanner.discoverReference(name);
            Optional<Source> source = table.isPresent() ? Optional.empty() : sourcePlanner.discoverSource(name);
            table.ifPresent(found -> references.put(name.value(), found));
            source.ifPresent(found -> sources.put(name.value(), found));
            if (table.isPresent() || source.isPresent()) {
                names.add(name.value());
                return name.value();
            }
        }
        throw unknown(
                name,
                "Declare it with CREATE STREAM, CREATE SOURCE or CREATE REFERENCE TABLE, or give a sample of its"
                        + " records with --input or --reference.");
    }

    private SqlException unknown(Name name, String otherwise) {
        boolean near = Wording.closest(name.value(), names).isPresent();
        return new SqlException(
                ErrorCode.UNKNOWN_STREAM,
                name.span(),
                "There is no stream called " + name,
                near ? Wording.suggest(name.value(), names, "streams") : otherwise);
    }

    private Relation undeclared(String name, Span span) {
        Source source = sources.get(name);
        if (source != null) {
            return scan(source, span);
        }
        ReferenceTable table = references.get(name);
        return table == null ? scan(name, Plan.ERROR_SCHEMA, span) : scan(table, span);
    }

    private Relation declared(Statement definition) {
        String name = definition.name().value();
        Span span = definition.name().span();
        if (definition instanceof Statement.CreateStream stream) {
            return scan(name, ColumnLists.streamSchema(stream), span);
        }
        if (definition instanceof Statement.CreateSource declared) {
            Source source = sourcePlanner.source(declared);
            sources.put(name, source);
            return scan(source, span);
        }
        if (definition instanceof Statement.CreateReference declared) {
            ReferenceTable table = sourcePlanner.reference(declared);
            references.put(name, table);
            return scan(table, span);
        }
        if (definition instanceof Statement.CreateTable declared) {
            addTable(TableDefinitions.of(declared));
            return scan(name, TableDefinitions.feedSchema(declared), span);
        }
        if (definition instanceof Statement.CreateMaterializedView declared) {
            ViewPlanner.View view = ViewPlanner.plan(declared, new QueryPlanner(compilation));
            addTable(view.table());
            return scanOwn(name, view.feed(), span);
        }
        if (definition instanceof Statement.CreateAlert alert) {
            return scanOwn(name, AlertPlanner.plan(alert, new QueryPlanner(compilation)), span);
        }
        if (definition instanceof Statement.Result result) {
            return scanOwn(name, ResultPlanner.plan(result, compilation), span);
        }
        return new QueryPlanner(compilation).view((Statement.CreateView) definition);
    }

    private void addTable(Table table) {
        if (tables.values().stream().anyMatch(other -> other.name().equals(table.name()))) {
            throw new SqlException(
                    ErrorCode.DUPLICATE_NAME,
                    table.place(),
                    "There is already a table or a view called " + table.name(),
                    "Their names are stored in lower case. Choose another.");
        }
        tables.put(table.feed(), table);
    }

    private Relation scanOwn(String stream, PlanNode query, Span span) {
        ownQueries.put(stream, query);
        return scan(stream, query.schema(), span);
    }

    private static Relation scan(String stream, Schema schema, Span span) {
        return Relation.of(new PlanNode.Scan(stream, List.of(), schema), false, span);
    }

    private static Relation scan(ReferenceTable table, Span span) {
        Relation rows =
                Relation.of(new PlanNode.TableScan(table.name(), table.layout().schema()), true, span);
        return rows.with(markDiscovered(rows.columns(), table.layout()));
    }

    /** Every kind of metadata is offered here; {@link Pruner} drops what a pump does not mention. */
    private static Relation scan(Source source, Span span) {
        List<Field> fields = new ArrayList<>(source.schema().fields());
        for (Metadata metadata : Metadata.values()) {
            boolean time = metadata == Metadata.APPROXIMATE_ARRIVAL_TIME;
            fields.add(new Field(metadata.name(), time ? SqlType.TIMESTAMP : SqlType.VARCHAR));
        }
        PlanNode scan = new PlanNode.Scan(source.name(), List.of(Metadata.values()), new Schema(fields));
        Relation rows = Relation.of(scan, false, span);
        int width = source.schema().size();
        List<QueryColumn> columns = markDiscovered(rows.columns().subList(0, width), source.layout());
        for (QueryColumn metadata : rows.columns().subList(width, fields.size())) {
            if (columns.stream().noneMatch(column -> hides(column, metadata))) {
                columns.add(metadata.reachable(QueryColumn.Reach.BY_NAME));
            }
        }
        List<Trend> trends = new ArrayList<>(rows.trends());
        if (source.eventTime() != null && source.eventTime().time() instanceof Expression.ColumnRef time) {
            trends.set(time.index(), Trend.ROWTIME);
        }
        return new Relation(scan, trends, false, columns);
    }

    private static boolean hides(QueryColumn column, QueryColumn metadata) {
        return column.discovered()
                ? column.name().equalsIgnoreCase(metadata.name())
                : column.name().equals(metadata.name());
    }

    /** Discovered fields come first among the columns, in their order. One called ROWTIME gets KDA's name for it. */
    private static List<QueryColumn> markDiscovered(List<QueryColumn> columns, RecordLayout layout) {
        List<QueryColumn> marked = new ArrayList<>(columns);
        for (int index = 0; index < layout.fields().size(); index++) {
            QueryColumn column = marked.get(index);
            RecordField field = layout.fields().get(index);
            if (field.discovered()) {
                marked.set(
                        index, column.asDiscovered(field).named(column.isRowtime() ? column.kdaName() : column.name()));
            }
        }
        return marked;
    }
}
