package pumphouse.definitions;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.document.Node;
import pumphouse.definitions.template.Budget;
import pumphouse.definitions.template.Value;
import pumphouse.sql.Names;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/** Writes one application as Pumphouse SQL. An instance serves one application. */
final class Importer {
    private static final int MOST_PARALLEL_STREAMS = 64;
    private static final String USUAL_OUTPUT = "DESTINATION_SQL_STREAM";
    private static final String UNKNOWN_FUNCTION = "unknown-function";

    private final Budget budget;
    private final List<Diagnostic> warnings = new ArrayList<>();
    private final Set<String> streams = new LinkedHashSet<>();
    private final List<String> declarations = new ArrayList<>();
    private final List<String> sinks = new ArrayList<>();
    private Consumer<SqlException> whenOutputIsWrong = reason -> warnings.add(Faults.leftOut(reason, "an output"));

    Importer(Budget budget) {
        this.budget = budget;
    }

    /** For a caller who can show no warning: an output that is wrong is then an error, and is not left out. */
    Importer needingEveryOutput() {
        whenOutputIsWrong = reason -> {
            throw reason;
        };
        return this;
    }

    static SqlException notSql(Value runtime) {
        return Faults.of(
                ErrorCode.UNSUPPORTED,
                runtime.span(),
                "This application runs on " + runtime.text(),
                "Pumphouse runs SQL applications, whose RuntimeEnvironment is SQL-1_0.");
    }

    ImportedApplication translate(String name, Application application) {
        application.foreignRuntime().ifPresent(runtime -> {
            throw notSql(runtime);
        });
        Span whole = application.properties().span();
        application.inputs().forEach(this::addInput);
        application.tables().forEach(this::addTable);
        ApplicationCode code =
                new ApplicationCode(application.code().map(Value::scalar).orElseGet(() -> {
                    warnings.add(Faults.warning(whole, "The application has no SQL", "Add it as ApplicationCode."));
                    return new Node.Scalar(whole, "");
                }));
        streams.addAll(code.createdStreams());
        application.outputs().forEach(this::addOutput);

        String file = whole.text().name();
        SqlText before = new SqlText(file + " (inputs)", String.join("\n", declarations));
        SqlText after = new SqlText(file + " (outputs)", String.join("\n", sinks));
        List<SqlText> texts = Stream.of(before, code.inPlace(budget), after)
                .filter(text -> !text.content().isBlank())
                .toList();
        String sql = Stream.of(before.content(), code.tidy(), after.content())
                .filter(text -> !text.isBlank())
                .collect(Collectors.joining("\n"));
        return new ImportedApplication(Faults.printable(name), texts, sql, warnings, List.of());
    }

    private void addInput(Value input) {
        Value prefix = input.get("NamePrefix");
        int count = input.find("InputParallelism")
                .flatMap(parallelism -> parallelism.find("Count"))
                .map(value -> value.integer(1, MOST_PARALLEL_STREAMS))
                .orElse(1);
        RecordSchema schema = RecordSchema.of(input.get("InputSchema"));
        Optional<String> stream = ResourceNames.of(input, "KinesisStreamsInput")
                .or(() -> ResourceNames.of(input, "KinesisFirehoseInput"));
        Optional<String> function = Value.ifKnown(() -> Application.part(input, "InputProcessingConfiguration"))
                .map(processing -> function(processing, "InputLambdaProcessor"));
        boolean fromFirehose = Value.ifKnown(() -> Application.part(input, "KinesisFirehoseInput"))
                .isPresent();
        for (int number = 1; number <= count; number++) {
            String name = RecordSchema.name(prefix) + String.format(Locale.ROOT, "_%03d", number);
            WithClause options = schema.options();
            stream.ifPresent(known -> options.text("stream", known));
            if (count > 1) {
                options.text("shard_share", number + "/" + count);
            }
            function.ifPresent(known -> options.text("preprocess", known));
            if (function.isPresent() && fromFirehose) {
                options.text("preprocess_metadata", "firehose");
            }
            streams.add(name);
            declare(input, "CREATE SOURCE " + Names.quote(name) + schema.columns() + options);
        }
    }

    /** No result of the SQL depends on a Lambda's name, so one that is not known is no error. */
    private String function(Value parent, String key) {
        return ResourceNames.ofFunction(parent, key).orElseGet(() -> {
            warnings.add(Faults.warning(
                    parent.span(),
                    "The name of this Lambda is not known, so it is called " + UNKNOWN_FUNCTION,
                    "Give its ARN with --parameter, or say what to call with --lambda."));
            return UNKNOWN_FUNCTION;
        });
    }

    private void addTable(Value table) {
        if (table.node() instanceof Node.Absent) {
            return;
        }
        String name = RecordSchema.name(table.get("TableName"));
        RecordSchema schema = RecordSchema.of(table.get("ReferenceSchema"));
        WithClause options = schema.options();
        Value.ifKnown(() -> Application.part(table, "S3ReferenceDataSource")
                        .map(source -> source.get("FileKey").text()))
                // In an option, ${NAME} would be read from the environment.
                .filter(key -> !key.isEmpty() && !key.contains("${"))
                .ifPresent(key -> options.text("path", key));
        declare(table, "CREATE REFERENCE TABLE " + Names.quote(name) + schema.columns() + options);
    }

    private void declare(Value origin, String statement) {
        budget.spend(origin.span(), statement.length());
        declarations.add(statement + ";\n");
    }

    private void addOutput(Value output) {
        Value.ifKnown(
                        () -> output.node() instanceof Node.Absent ? Optional.empty() : Optional.of(sink(output)),
                        whenOutputIsWrong)
                .ifPresent(sinks::add);
    }

    private String sink(Value output) {
        String stream = streamOf(output);
        WithClause options = new WithClause();
        if (Value.ifKnown(() -> Application.part(output, "LambdaOutput")).isPresent()) {
            options.text("connector", "lambda");
            options.text("function", function(output, "LambdaOutput"));
        } else {
            options.text("connector", "stream");
            ResourceNames.of(output, "KinesisStreamsOutput")
                    .or(() -> ResourceNames.of(output, "KinesisFirehoseOutput"))
                    .ifPresent(name -> options.text("stream", name));
        }
        Value.ifKnown(() -> output.find("DestinationSchema").map(RecordSchema::format))
                .ifPresent(format -> options.text("format", format));
        options.text("names", "folded");
        return "CREATE SINK " + Names.quote("output_" + (sinks.size() + 1)) + " FROM " + Names.quote(stream) + options
                + ";\n";
    }

    private String streamOf(Value output) {
        Optional<Value> named = output.find("Name");
        String name = named.map(Value::text).orElse(USUAL_OUTPUT);
        List<String> candidates = new ArrayList<>(streams);
        candidates.add("error_stream");
        budget.spend(output.span(), candidates.size());
        return Names.match(name, candidates)
                .orElseThrow(() -> Faults.invalid(
                        named.orElse(output).span(),
                        named.isPresent() ? "The application creates no stream " + name : "This output has no Name",
                        "Name one of its streams: " + String.join(", ", candidates) + "."));
    }
}
