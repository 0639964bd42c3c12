package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import pumphouse.rows.Schema;
import pumphouse.sql.Environment;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.ExpressionException;
import pumphouse.sql.plan.Budget;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.PlanNode;
import pumphouse.sql.plan.Sink;
import pumphouse.sql.plan.Source;
import pumphouse.sql.plan.StreamDefinition.Pump;
import pumphouse.sql.plan.Table;
import pumphouse.sql.pruning.Pruner;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Statement;

/** Plans the statements of an application. Any may use a name that a later one declares. */
public final class ApplicationPlanner {
    private final Compilation compilation;
    private final Catalog catalog;
    private final StreamGraph graph = new StreamGraph();

    private ApplicationPlanner(Compilation compilation) {
        this.compilation = compilation;
        catalog = compilation.catalog();
    }

    /** Throws {@link SqlException} at the first fault. SQL that nests deeply needs a deep stack. */
    public static Plan plan(List<Statement> statements, Environment environment) {
        return Guesses.settle(
                guesses -> new ApplicationPlanner(new Compilation(statements, environment, guesses)).plan());
    }

    private Plan plan() {
        List<Statement> statements = compilation.declarations().inForce();
        for (Statement statement : statements) {
            try {
                plan(statement);
            } catch (ExpressionException tooLarge) {
                throw tooLarge.at(statement.name().span());
            }
        }
        List<Sink> sinks = new ArrayList<>();
        for (Statement statement : statements) {
            if (statement instanceof Statement.CreateSink sink) {
                sinks.add(sink(sink));
            }
        }
        List<Source> sources = catalog.sources().stream()
                .map(source -> withReadFields(source, sinks))
                .toList();
        return new Plan(
                sources, catalog.references(), graph.inOrder(), catalog.tables(), sinks, compilation.warnings());
    }

    /** A sink of a table or a view reads a stream of its changes, which all such sinks share. */
    private Sink sink(Statement.CreateSink sink) {
        String stream = catalog.streamForSink(sink.stream());
        Table table = catalog.table(sink.stream()).orElse(null);
        if (table == null) {
            return new Sink(
                    sink.name().value(), stream, catalog.spellings(sink.stream(), stream), List.of(), sink.options());
        }
        String changes = "CHANGES(" + stream + ")";
        if (graph.declare(changes, table.schema())) {
            Relation rows = catalog.changes(sink.stream());
            List<Expression> values = rows.columns().stream()
                    .limit(table.schema().size())
                    .map(QueryColumn::value)
                    .toList();
            Name name = new Name(changes, changes, sink.stream().span());
            addPump(name, name, new Pipeline(rows).project(values, table.schema()));
        }
        return new Sink(sink.name().value(), changes, table.schema().names(), table.key(), sink.options());
    }

    private void plan(Statement statement) {
        Name name = statement.name();
        catalog.readOnBehalfOf(statement);
        if (statement instanceof Statement.CreatePump pump) {
            Statement target = catalog.target(pump.target());
            Schema schema = catalog.open(target.name()).node().schema();
            Relation rows = new QueryPlanner(compilation).plan(pump.query());
            graph.declare(target.name().value(), schema);
            PlanNode query = Insertion.plan(pump, schema, rows, compilation.guesses());
            boolean upserts = target instanceof Statement.CreateTable table
                    && !table.key().isEmpty();
            addPump(target.name(), name, upserts ? new PlanNode.InTimeOrder(query, schema) : query);
        } else if (statement instanceof Statement.CreateFunction function) {
            compilation.functions().check(function);
        } else if (!(statement instanceof Statement.CreateSink)) {
            Schema schema = catalog.open(name).node().schema();
            boolean hasOwnQuery = statement instanceof Statement.CreateAlert
                    || statement instanceof Statement.Result
                    || statement instanceof Statement.CreateMaterializedView;
            if (hasOwnQuery
                    || statement instanceof Statement.CreateStream
                    || statement instanceof Statement.CreateTable) {
                graph.declare(name.value(), schema);
            }
            if (hasOwnQuery) {
                addPump(name, name, catalog.ownQuery(name));
            }
        }
    }

    private void addPump(Name stream, Name pump, PlanNode query) {
        Pruner pruner = new Pruner(compilation.budget(), pump.span());
        PlanNode pruned = pruner.prune(query);
        Budget.checkSize(pruned, pump);
        RankedView.checkPlaced(pruned, pump);
        graph.add(stream.value(), new Pump(pump.value(), pruned), pump, pruner.columnsRead());
    }

    /** A source that no pump reads, or that a sink reads, is wanted whole. */
    private Source withReadFields(Source source, List<Sink> sinks) {
        BitSet read = graph.columnsRead(source.name());
        boolean sunk = sinks.stream().anyMatch(sink -> sink.stream().equals(source.name()));
        return SourcePlanner.reading(source, column -> read == null || sunk || read.get(column));
    }
}
