package pumphouse.sql.planner;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import pumphouse.rows.TimeField;
import pumphouse.sql.Names;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Functions;
import pumphouse.sql.expression.JavaFunction;
import pumphouse.sql.expression.LogParsers;
import pumphouse.sql.expression.TextExpressions;
import pumphouse.sql.expression.TimeExpressions;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Term;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Binds a call, by finding out which kind of function it names. The application's own come first. */
final class Calls {
    /** The functions whose arguments are set apart by keywords, and how each is written. */
    static final Map<String, String> KEYWORD_FORMS = Map.of(
            "STEP", "STEP(t BY INTERVAL '10' SECOND)",
            "FLOOR", "FLOOR(x) or FLOOR(t TO MINUTE)",
            "CEIL", "CEIL(x) or CEIL(t TO MINUTE)",
            "CEILING", "CEILING(x) or CEILING(t TO MINUTE)",
            "EXTRACT", "EXTRACT(HOUR FROM t)",
            "POSITION", "POSITION(a IN s)",
            "TRIM", "TRIM(BOTH 'c' FROM s)",
            "SUBSTRING", "SUBSTRING(s FROM p FOR n) or SUBSTRING(s SIMILAR pattern ESCAPE e)",
            "OVERLAY", "OVERLAY(s PLACING r FROM p FOR n)");

    /** What other dialects have, and what serves here. */
    private static final Map<String, String> MISSING = Map.of(
            "LEAD", "A stream's later rows are not known yet. Use LAG from the later row.",
            "RANK", "Use ROW_NUMBER in a view, the table function GROUP_RANK, or ORDER BY with LIMIT.",
            "DENSE_RANK", "Use ROW_NUMBER in a view, the table function GROUP_RANK, or ORDER BY with LIMIT.",
            "NOW", "Use ROWTIME.",
            "MEDIAN", "Use APPROX_PERCENTILE(x, 0.5).",
            "IFNULL", "Use COALESCE.",
            "NVL", "Use COALESCE.",
            "TUMBLE", "Use GROUP BY STEP(ROWTIME BY INTERVAL '1' MINUTE).");

    private final Binder binder;

    Calls(Binder binder) {
        this.binder = binder;
    }

    Expression bind(Term.Call call) {
        String function = call.function();
        SqlFunctions own = binder.queries().compilation().functions();
        boolean bare = call.form().isEmpty() && call.word() == null;
        if (bare && call.modifiers().equals(Term.Modifiers.NONE) && own.answers(call, isBuiltIn(function))) {
            return own.inline(call, binder.bind(call.arguments()));
        }
        if (!isBuiltIn(function) && !own.answers(call, false)) {
            JavaFunction java = bare ? JavaFunction.all().get(function) : null;
            if (java == null) {
                throw unknown(call, own.names());
            }
            checkScalar(call);
            return java.call(binder.bind(call.arguments()));
        }
        if (bare && Aggregates.NAMES.contains(function)) {
            return new Aggregates(binder, call).bind();
        }
        checkScalar(call);
        if (LogParsers.NAMES.contains(function)) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    call.span(),
                    call.name() + " gives a record, not a single value",
                    "Pick a field, as in " + call.name() + "(...).COLUMN1, or select the record in a subquery.");
        }
        return scalar(call, binder.bind(call.arguments()));
    }

    static boolean isLogParser(Term term) {
        return term instanceof Term.Call call && LogParsers.NAMES.contains(call.function());
    }

    /** The fields that a log parser gives. */
    LogParsers.Parsed record(Term.Call call) {
        checkScalar(call);
        if (!call.form().isEmpty() || call.word() != null) {
            throw malformed(call);
        }
        List<Expression> arguments = binder.bind(call.arguments());
        return Binder.at(call.span(), () -> LogParsers.call(call.function(), arguments, new Expression.Rowtime()));
    }

    Expression field(Term.FieldOf term) {
        Name field = term.field();
        if (!isLogParser(term.record())) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    field.span(),
                    term.record().name() + " gives no record to take " + field + " from",
                    "Only the log parsers give records.");
        }
        LogParsers.Parsed record = record(term.record());
        return Names.match(field.value(), record.names())
                .map(name -> record.fields().get(record.names().indexOf(name)))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.UNKNOWN_COLUMN,
                        field.span(),
                        "The record has no field " + field,
                        Wording.suggest(field.value(), record.names(), "fields")));
    }

    private static Expression scalar(Term.Call call, List<Expression> arguments) {
        String function = call.function();
        Name word = call.word();
        if (function.equals("TRIM") && call.form().isEmpty() && (arguments.size() == 1 || arguments.size() == 2)) {
            boolean leading = word == null || !word.is("TRAILING");
            boolean trailing = word == null || !word.is("LEADING");
            return TextExpressions.trim(leading, trailing, Operators.optional(arguments, 1), arguments.get(0));
        }
        if (word != null) {
            return switch (arguments.size() == 1 ? function : "") {
                case "FLOOR" -> TimeExpressions.floor(arguments.get(0), unit(word));
                case "CEIL", "CEILING" -> TimeExpressions.ceil(arguments.get(0), unit(word));
                case "EXTRACT" -> TimeExpressions.extract(unit(word), arguments.get(0));
                default -> throw malformed(call);
            };
        }
        if (call.form().isEmpty() && Functions.names().contains(function)) {
            return Functions.call(function, arguments);
        }
        if (arguments.size() < 2) {
            throw malformed(call);
        }
        Expression first = arguments.get(0);
        Expression second = arguments.get(1);
        return switch (function + " " + (call.form().isEmpty() ? arguments.size() : call.form())) {
            case "STEP BY" -> TimeExpressions.step(first, second);
            case "POSITION 2" -> TextExpressions.position(first, second);
            case "SUBSTRING FROM", "SUBSTRING FROM FOR" ->
                TextExpressions.substring(first, second, Operators.optional(arguments, 2));
            case "SUBSTRING SIMILAR ESCAPE" -> TextExpressions.substringSimilar(first, second, arguments.get(2));
            case "OVERLAY PLACING FROM", "OVERLAY PLACING FROM FOR" ->
                TextExpressions.overlay(first, second, arguments.get(2), Operators.optional(arguments, 3));
            default -> throw malformed(call);
        };
    }

    private static TimeField unit(Name word) {
        List<String> units = Arrays.stream(TimeField.values()).map(Enum::name).toList();
        String unit = word.value().replaceFirst("S$", "");
        if (!units.contains(unit)) {
            throw new SqlException(
                    ErrorCode.INVALID_ARGUMENT,
                    word.span(),
                    word + " is not a unit of time",
                    "Use " + Wording.list(units, "or") + ". For other lengths there are STEP and DATE_TRUNC.");
        }
        return TimeField.valueOf(unit);
    }

    private static boolean isBuiltIn(String function) {
        return Functions.names().contains(function)
                || KEYWORD_FORMS.containsKey(function)
                || Aggregates.NAMES.contains(function)
                || LogParsers.NAMES.contains(function);
    }

    private static void checkScalar(Term.Call call) {
        if (!call.modifiers().equals(Term.Modifiers.NONE) && !Aggregates.NAMES.contains(call.function())) {
            throw new SqlException(
                    ErrorCode.MISPLACED,
                    call.span(),
                    call.name() + " is no aggregate, so it takes no OVER, FILTER, DISTINCT, * or rule for NULLs",
                    "Put those on the aggregate itself, as in ROUND(AVG(x) OVER w).");
        }
    }

    private static SqlException malformed(Term.Call call) {
        return new SqlException(
                ErrorCode.INVALID_ARGUMENT,
                call.span(),
                call.name() + " cannot be called in this way",
                KEYWORD_FORMS.containsKey(call.function())
                        ? "Write " + KEYWORD_FORMS.get(call.function()) + "."
                        : "Put commas between its arguments.");
    }

    private static SqlException unknown(Term.Call call, Collection<String> own) {
        Name name = call.name();
        if (TableFunctions.NAMES.contains(call.function())) {
            return new SqlException(
                    ErrorCode.MISPLACED,
                    name.span(),
                    name + " is a table function, and gives no single value",
                    "Write FROM TABLE(" + name + "(CURSOR(SELECT STREAM ...), ...)).");
        }
        String instead = MISSING.get(call.function());
        if (instead != null) {
            return new SqlException(ErrorCode.UNSUPPORTED, name.span(), name + " is not supported", instead);
        }
        Set<String> known = new TreeSet<>(own);
        Stream.of(
                        Functions.names(),
                        JavaFunction.all().keySet(),
                        KEYWORD_FORMS.keySet(),
                        Aggregates.NAMES,
                        LogParsers.NAMES)
                .forEach(known::addAll);
        return new SqlException(
                ErrorCode.UNKNOWN_FUNCTION,
                name.span(),
                "There is no function " + name,
                Wording.closest(name.value(), known)
                        .map(match -> "Did you mean " + match + "?")
                        .orElse("docs/sql/functions.md lists the functions, and CREATE FUNCTION adds one."));
    }
}
