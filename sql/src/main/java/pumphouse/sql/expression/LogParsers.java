package pumphouse.sql.expression;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.notation.AccessLogFormat;
import pumphouse.sql.expression.notation.Excerpt;
import pumphouse.sql.expression.notation.FastRegex;
import pumphouse.sql.expression.notation.Regexes;

/**
 * The functions that split a log line into a record. Each field is an expression of its own; all share one
 * subexpression that splits the line, which the engine computes once for a row.
 */
public final class LogParsers {
    /** Every name, in alphabetical order. */
    public static final List<String> NAMES = List.of(
            "FAST_REGEX_LOG_PARSE",
            "FAST_REGEX_LOG_PARSER",
            "FIXED_COLUMN_LOG_PARSE",
            "REGEX_LOG_PARSE",
            "SYS_LOG_PARSE",
            "VARIABLE_COLUMN_LOG_PARSE",
            "W3C_LOG_PARSE");

    private static final int MAX_FIELDS = 1000;
    private static final String SYSLOG_LINE = "(?s)([A-Za-z]{3} +\\d{1,2} \\d\\d:\\d\\d:\\d\\d)(?: |$)(.*)";

    /**
     * The record that a call gives.
     *
     * @param fields one expression for each of {@code names}
     * @param filter a condition without which the line yields no row at all
     */
    public record Parsed(
            List<String> names,
            List<Expression> fields,
            @Nullable Expression filter) {}

    private LogParsers() {}

    /**
     * Calls one of {@link #NAMES}.
     *
     * @param rowtime the row's ROWTIME, from which SYS_LOG_PARSE takes the year
     */
    public static Parsed call(String name, List<Expression> arguments, Expression rowtime) {
        switch (name) {
            case "SYS_LOG_PARSE" -> Functions.checkCount(name, arguments, 1, 1);
            case "REGEX_LOG_PARSE" -> Functions.checkCount(name, arguments, 2, 3);
            case "VARIABLE_COLUMN_LOG_PARSE" -> Functions.checkCount(name, arguments, 3, 5);
            default -> Functions.checkCount(name, arguments, 2, 2);
        }
        Expression line = Parameter.TEXT.accept(name, arguments.get(0));
        IntFunction<String> text =
                index -> index < arguments.size() ? Functions.constantText(name, arguments.get(index)) : "";
        return switch (name) {
            case "SYS_LOG_PARSE" -> syslog(line, rowtime);
            case "REGEX_LOG_PARSE" -> regex(line, text.apply(1), text.apply(2));
            case "VARIABLE_COLUMN_LOG_PARSE" ->
                delimited(line, arguments.get(1), text.apply(2), text.apply(3), text.apply(4));
            case "FIXED_COLUMN_LOG_PARSE" -> fixed(line, LogColumn.parseList(text.apply(1)));
            case "W3C_LOG_PARSE" -> accessLog(line, text.apply(1));
            default -> fastRegex(line, text.apply(1));
        };
    }

    private static Parsed regex(Expression line, String regex, String columnList) {
        int groups = groupCount(regex);
        List<LogColumn> columns = columnList.isEmpty() ? LogColumn.numbered(groups) : LogColumn.parseList(columnList);
        if (columns.size() != groups) {
            throw ExpressionException.invalid(
                    "The pattern has %d groups, but %d columns are listed".formatted(groups, columns.size()),
                    "List one column for each group. A group written (?:...) gives none.");
        }
        return fieldsOf(match(Operation.MATCH_REGEX, line, regex), columns, null);
    }

    private static Parsed fastRegex(Expression line, String pattern) {
        String regex = ExpressionException.reading(
                () -> FastRegex.toJava(pattern), "REGEX_LOG_PARSE takes Java's regular expressions instead.");
        Expression match = match(Operation.MATCH_WHOLE_REGEX, line, regex);
        return fieldsOf(match, LogColumn.numbered(groupCount(regex)), Expressions.not(Expressions.isNull(match)));
    }

    private static Parsed delimited(
            Expression line, Expression columns, String delimiter, String escape, String quote) {
        if (delimiter.isEmpty() || quote.length() > 2) {
            throw ExpressionException.invalid(
                    delimiter.isEmpty() ? "The delimiter is empty" : "The quote " + Excerpt.of(quote) + " is too long",
                    "Give a delimiter, then perhaps an escape, then one quote or an opening and a closing one.");
        }
        Expression match = match(Operation.MATCH_DELIMITED, line, delimiter, escape, quote);
        if (columns.type().kind().isInteger()
                && columns instanceof Literal literal
                && literal.value() instanceof Long count) {
            if (count < 1 || count > MAX_FIELDS) {
                throw ExpressionException.invalid(
                        "A line cannot have " + count + " columns", "Ask for 1 to " + MAX_FIELDS + ".");
            }
            return fieldsOf(match, LogColumn.numbered(count.intValue()), null);
        }
        return fieldsOf(match, LogColumn.parseList(Functions.constantText("VARIABLE_COLUMN_LOG_PARSE", columns)), null);
    }

    private static Parsed fixed(Expression line, List<LogColumn> columns) {
        List<Expression> fields = new ArrayList<>();
        for (LogColumn column : columns) {
            if (column.start() < 0) {
                throw ExpressionException.invalid(
                        "Column %s has no START".formatted(column.field().name()),
                        "Write name TYPE type START 0 FOR 10.");
            }
            int next = fields.size() + 1 < columns.size()
                    ? columns.get(fields.size() + 1).start()
                    : -1;
            int length = column.length() >= 0 ? column.length() : next > column.start() ? next - column.start() : -1;
            fields.add(column.read(TextExpressions.substringWithCommas(
                    line, Literal.of(column.start() + 1L), length < 0 ? null : Literal.of(length))));
        }
        return new Parsed(names(columns), fields, null);
    }

    private static Parsed accessLog(Expression line, String format) {
        AccessLogFormat parsed = ExpressionException.reading(
                () -> AccessLogFormat.of(format),
                "Name COMMON, COMMON WITH VHOST, NCSA EXTENDED, REFERER or AGENT, or write an Apache log format.");
        return fieldsOf(
                match(Operation.MATCH_ACCESS_LOG, line, format),
                LogColumn.numbered(parsed.directives().size()),
                null);
    }

    private static Parsed syslog(Expression line, Expression rowtime) {
        Parsed parts = fieldsOf(match(Operation.MATCH_WHOLE_REGEX, line, SYSLOG_LINE), LogColumn.numbered(2), null);
        Expression dated = TextExpressions.concatenate(
                TextExpressions.concatenate(parts.fields().get(0), Literal.of(" ")),
                TimeExpressions.extract(TimeField.YEAR, rowtime));
        Expression time = Functions.call("CHAR_TO_TIMESTAMP", List.of(Literal.of("MMM d HH:mm:ss yyyy"), dated));
        return new Parsed(parts.names(), List.of(time, parts.fields().get(1)), null);
    }

    private static int groupCount(String regex) {
        int groups = ExpressionException.reading(() -> Regexes.compile(regex), "Correct the pattern.")
                .matcher("")
                .groupCount();
        if (groups == 0) {
            throw ExpressionException.invalid("The pattern has no group", "Put round brackets around each field.");
        }
        return groups;
    }

    /** No SQL type describes a split line; it is called binary since no column ever holds it. */
    private static Expression match(Operation operation, Expression line, String... constants) {
        List<Expression> arguments = new ArrayList<>(List.of(line));
        Arrays.stream(constants).forEach(constant -> arguments.add(Literal.of(constant)));
        return new Call(operation, arguments, SqlType.VARBINARY);
    }

    private static Parsed fieldsOf(Expression match, List<LogColumn> columns, @Nullable Expression filter) {
        List<Expression> fields = new ArrayList<>();
        for (LogColumn column : columns) {
            fields.add(
                    column.read(Call.of(Operation.LOG_FIELD, SqlType.VARCHAR, match, Literal.of(fields.size() + 1L))));
        }
        return new Parsed(names(columns), fields, filter);
    }

    private static List<String> names(List<LogColumn> columns) {
        return columns.stream().map(column -> column.field().name()).toList();
    }
}
