package pumphouse.runtime.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Setup;
import pumphouse.formats.RecordDecoder;
import pumphouse.runtime.files.RunSettings;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/**
 * One line of {@code !eval}. Its expression becomes the computed column of a source, which gives it a type with no cast
 * and takes it through the same compiler and engine as any other.
 */
final class Evaluation {
    static final String RECORD = "{\"!unused\": 0}";

    private static final String ARROW = "=>";
    private static final String SOURCE = "!eval";

    private final Span line;
    private final Span expression;
    private final Span answer;

    Evaluation(Span line) {
        this.line = line;
        int arrow = line.start() + arrowIn(line);
        expression = new Span(line.text(), line.start(), arrow);
        answer = new Span(line.text(), arrow + ARROW.length(), line.end());
    }

    /** The first arrow outside quotes. */
    private static int arrowIn(Span line) {
        String text = Words.textOf(line);
        boolean quoted = false;
        for (int index = 0; index < text.length(); index++) {
            quoted ^= text.charAt(index) == '\'';
            if (!quoted && text.startsWith(ARROW, index)) {
                return index;
            }
        }
        throw Words.invalid(line, "Expected an expression, then => and its value");
    }

    /** Fails unless the expression, in the company of {@code sql}, gives its answer. */
    void check(List<SqlText> sql) {
        Words words = new Words(answer);
        if (words.skip("refused")) {
            ExpectedDiagnostic expected = ExpectedDiagnostic.read(words);
            words.requireEnd();
            expected.check(ScriptCase.refusalOf(() -> compile(sql)));
            return;
        }
        Transcript result = evaluate(compile(sql));
        List<Row> errors = result.rowsOf(Plan.ERROR_STREAM);
        String actual = errors.isEmpty()
                ? describe(result.rowsOf(SOURCE).get(0))
                : "error " + ExpectedError.describe(errors.get(0));
        boolean right = words.skip("error")
                ? !errors.isEmpty() && ExpectedError.read(words).matches(errors.get(0))
                : errors.isEmpty() && matches(words, result.rowsOf(SOURCE).get(0));
        if (!right) {
            throw ScriptFailure.mismatch(
                    line, Words.textOf(expression).strip(), Words.textOf(answer).strip(), actual);
        }
        words.requireEnd();
    }

    /** A source, named after the line, that computes the expression for {@link #RECORD}. Empty if it is refused. */
    Optional<Source> asSource(List<SqlText> sql) {
        if (new Words(answer).skip("refused")) {
            return Optional.empty();
        }
        Source source = compile(sql).sources().get(0);
        return Optional.of(new Source(
                "line " + line.line(), source.schema(), source.layout(), source.columns(), null, source.readFields()));
    }

    private static boolean matches(Words words, Row row) {
        if (!Value.read(words, RunSettings.DEFAULT_START).matches(row, 1)) {
            return false;
        }
        String type = words.atEnd() ? "" : Words.textOf(words.restOfLine()).replaceAll("--.*|\\s", "");
        return type.isEmpty()
                || type.equalsIgnoreCase(row.schema().type(1).toString().replace(" ", ""));
    }

    private static String describe(Row row) {
        return row.literal(1) + " " + row.schema().type(1);
    }

    /** Keeps the expression at its own line and column, so that errors point into the script. */
    private Plan compile(List<SqlText> sql) {
        String text = "CREATE SOURCE \"" + SOURCE + "\" (\"!unused\" INTEGER, \"value\" AS"
                + "\n".repeat(expression.line() - 1) + " ".repeat(expression.column() - 1) + Words.textOf(expression)
                + ");";
        List<SqlText> texts = new ArrayList<>(sql);
        texts.add(new SqlText(line.text().name(), text));
        Plan plan = SqlCompiler.compile(texts, Environment.NONE);
        List<Source> probe = plan.sources().stream()
                .filter(source -> source.name().equals(SOURCE))
                .toList();
        return new Plan(probe, List.of(), List.of(), List.of(), List.of(), List.of());
    }

    private Transcript evaluate(Plan plan) {
        Source source = plan.sources().get(0);
        LoggedRecord record = new LoggedRecord(source, RunSettings.DEFAULT_START, 0, null, new Located(RECORD, line));
        StepBuilder step = new StepBuilder();
        step.add(
                record,
                0,
                record.decode(RecordDecoder.of(source.layout(), source.layout().allFields())));
        Transcript transcript = new Transcript(plan);
        Dataflow dataflow =
                new Dataflow(plan, new Setup(record.time(), Map.of(), Map.of(), Set.of(), Set.of(), 1), transcript);
        dataflow.process(step.build());
        dataflow.finish();
        return transcript;
    }
}
