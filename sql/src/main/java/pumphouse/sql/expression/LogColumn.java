package pumphouse.sql.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Field;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.notation.Excerpt;

/**
 * One field of a log parser's record.
 *
 * @param pattern how a datetime is written; null for the form of a literal
 * @param start its position in a line of fixed columns, from 0; -1 if none is given, as for {@code length}
 */
record LogColumn(Field field, @Nullable String pattern, int start, int length) {
    private static final SqlType DEFAULT_TYPE = SqlType.varchar(1024);
    private static final String HINT =
            "Write name TYPE type ['pattern'] [NOT NULL] [START p [FOR n]], with commas between.";
    private static final Pattern DECLARATION = Pattern.compile("""
            \\s* (?: (?<name>[a-z_]\\w*+) | "(?<quoted>(?:[^"]++|"")++)" ) \\s* (?:TYPE\\s+)?
            (?<type>[a-z]++ (?:\\s+(?:PRECISION|VARYING))?) \\s*
            (?: \\( \\s* (?<precision>\\d{1,9}) \\s* (?: , \\s* (?<scale>\\d{1,9}) \\s* )? \\) )? \\s*
            (?: '(?<pattern>(?:[^']++|'')*+)' )? \\s* (?<required>NOT\\s+NULL)? \\s*
            (?: START \\s+ (?<start>\\d{1,9}) (?: \\s+ FOR \\s+ (?<length>\\d{1,9}) )? )? \\s* (?:,|$)
            """, Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

    /** COLUMN1 to COLUMNn. */
    static List<LogColumn> numbered(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> new LogColumn(new Field("COLUMN" + number, DEFAULT_TYPE), null, -1, -1))
                .toList();
    }

    static List<LogColumn> parseList(String list) {
        List<LogColumn> columns = new ArrayList<>();
        Matcher matcher = DECLARATION.matcher(list);
        for (int position = 0; columns.isEmpty() || position < list.length(); position = matcher.end()) {
            if (!matcher.region(position, list.length()).lookingAt()) {
                throw ExpressionException.invalid(
                        "Cannot read the column at " + Excerpt.of(list.substring(position)), HINT);
            }
            String name = matcher.group("name") != null
                    ? matcher.group("name").toUpperCase(Locale.ROOT)
                    : matcher.group("quoted").replace("\"\"", "\"");
            String pattern = matcher.group("pattern");
            SqlType type = type(matcher.group("type"), number(matcher, "precision"), number(matcher, "scale"));
            if (pattern != null && !type.kind().isDatetime()) {
                throw ExpressionException.invalid(
                        "Column %s is %s, which takes no pattern".formatted(name, type), HINT);
            }
            columns.add(new LogColumn(
                    new Field(name, type, matcher.group("required") == null),
                    pattern == null ? null : pattern.replace("''", "'"),
                    number(matcher, "start"),
                    number(matcher, "length")));
        }
        return columns;
    }

    /** The field's value, given its text. Only a text field can be blank: any other is then NULL. */
    Expression read(Expression text) {
        SqlType type = field.type();
        Expression present = type.kind().isText()
                ? text
                : Expressions.nullIf(TextExpressions.trim(true, true, null, text), Literal.of(""));
        Expression value = pattern == null
                ? Casts.cast(present, type)
                : Functions.call("CHAR_TO_" + type.kind(), List.of(Literal.of(pattern), present));
        return Casts.assign(value, field, false);
    }

    private static int number(Matcher matcher, String group) {
        return matcher.group(group) == null ? -1 : Integer.parseInt(matcher.group(group));
    }

    private static SqlType type(String words, int precision, int scale) {
        return Types.named(words.toUpperCase(Locale.ROOT).replaceAll("\\s+", " "), precision, scale);
    }
}
