package pumphouse.sql.redshift;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites what names a type: casts, and literals such as {@code INTERVAL '1 second'}. */
record CastRewriter(Tokens tokens) {
    private static final Set<String> LITERAL_TYPES = Keywords.words("DATE TIME TIMESTAMP INTERVAL");
    private static final Pattern LENGTH_OF_TIME =
            Pattern.compile("(?i)\\s*(-?[\\d.]+)\\s*(year|month|day|hour|minute|second)s?\\s*");

    /** Redshift's names for types that are called otherwise here. The longer of two that begin alike comes first. */
    private static final List<Map.Entry<String, String>> TYPES = List.of(
            Map.entry("CHARACTER VARYING", "VARCHAR"),
            Map.entry("NVARCHAR", "VARCHAR"),
            Map.entry("TEXT", "VARCHAR"),
            Map.entry("VARCHAR", "VARCHAR"),
            Map.entry("NCHAR", "CHAR"),
            Map.entry("BINARY VARYING", "VARBINARY"),
            Map.entry("VARBYTE", "VARBINARY"),
            Map.entry("INT2", "SMALLINT"),
            Map.entry("INT4", "INTEGER"),
            Map.entry("INT8", "BIGINT"),
            Map.entry("FLOAT4", "REAL"),
            Map.entry("FLOAT8", "DOUBLE"),
            Map.entry("DOUBLE PRECISION", "DOUBLE"),
            Map.entry("BOOL", "BOOLEAN"),
            Map.entry("TIMESTAMP WITHOUT TIME ZONE", "TIMESTAMP"),
            Map.entry("TIME WITHOUT TIME ZONE", "TIME"));

    /** Reads the type that is next. */
    Value cast(Value value) {
        Token first = tokens.peek();
        if (tokens.accept("SUPER")) {
            if (value.kind() == Value.Kind.OTHER) {
                throw first.unsupported("Only JSON can become a SUPER value", "Use json_parse.");
            }
            return value;
        }
        List<Fragment> type = new ArrayList<>();
        String name = TYPES.stream()
                .filter(known -> tokens.accept(known.getKey()))
                .findFirst()
                .map(Map.Entry::getValue)
                .orElseGet(() -> tokens.expect(Token::isName, "a type").text());
        type.add(Fragment.of(name, first.span()));
        if (!tokens.accept("( MAX )") && tokens.peek().is("(")) {
            do {
                type.add(Fragment.of(tokens.next()));
                type.add(Fragment.of(tokens.expect(Token::isInteger, "a whole number")));
            } while (tokens.peek().is(","));
            type.add(Fragment.of(tokens.expect(")")));
        }
        String template = (value.isSuper() ? "SUPER_CAST" : "REDSHIFT_CAST") + "(?, NULL::?)";
        return Value.plain(
                Fragment.fill(template, value.sql().origin(), value.sql(), Fragment.join(type)),
                value.name().equals(Value.UNNAMED) ? first.name(tokens.folding()) : value.name());
    }

    boolean isTypedLiteral() {
        return tokens.peek().isIn(LITERAL_TYPES) && tokens.peek(1).isString();
    }

    Value typedLiteral() {
        Token type = tokens.next();
        Token text = tokens.next();
        List<Fragment> sql = new ArrayList<>(List.of(Fragment.of(type)));
        Matcher length = LENGTH_OF_TIME.matcher(text.content());
        if (type.is("TIMESTAMP") && text.content().equalsIgnoreCase("epoch")) {
            sql.add(Fragment.of("'1970-01-01 00:00:00'", text.span()));
        } else if (type.is("INTERVAL") && length.matches()) {
            sql.add(Fragment.of("'" + length.group(1) + "' " + length.group(2), text.span()));
        } else {
            sql.add(Fragment.of(text));
            while (type.is("INTERVAL")
                    && (tokens.peek().isIn(Keywords.TIME_UNITS) || tokens.peek().is("TO"))) {
                sql.add(Fragment.of(tokens.next()));
            }
        }
        return Value.plain(Fragment.join(sql), type.name(tokens.folding()));
    }
}
