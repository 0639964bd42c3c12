package pumphouse.sql.redshift;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import pumphouse.sql.text.Span;

/** Rewrites calls. Most functions mean the same in both dialects, and are left to the compiler. */
record CallRewriter(Tokens tokens, Supplier<Value> expressions) {
    private static final Set<String> TAKING_SUPER =
            Set.of("count", "json_serialize", "json_typeof", "get_array_length", "coalesce", "nvl");

    Value call() {
        Token function = tokens.next();
        String name = function.content().toLowerCase(Locale.ROOT);
        tokens.expect("(");
        List<Fragment> sql = new ArrayList<>(List.of(Fragment.of("", function.span())));
        if (name.equals("extract") || (name.equals("count") && tokens.peek().is("*"))) {
            sql.add(Fragment.of(tokens.next()));
        }
        List<Value> arguments = new ArrayList<>();
        boolean commas = false;
        for (boolean parted = true; !tokens.accept(")"); ) {
            if (tokens.peek().isIn(Keywords.IN_CALLS)) {
                commas |= tokens.peek().is(",");
                Token separator = tokens.next();
                sql.add(Fragment.of(name.equals("concat") ? ") || (" : separator.text(), separator.span()));
                parted = true;
            } else if (parted) {
                Value argument = expressions.get();
                arguments.add(argument);
                sql.add(TAKING_SUPER.contains(name) ? argument.sql() : argument.scalar());
                parted = false;
            } else {
                throw tokens.expected(", or )");
            }
        }
        if (tokens.peek().is("OVER")) {
            throw tokens.peek()
                    .unsupported(
                            "A view of a stream cannot use a window function",
                            "Put it in the queries that read the view.");
        }
        Fragment call = write(function, name, Fragment.join(sql), commas);
        return switch (name) {
            case "json_parse" -> new Value(call, name, Value.Kind.SUPER);
            case "coalesce", "nvl" -> Value.choice(call, name, arguments);
            default -> Value.plain(call, name);
        };
    }

    private static Fragment write(Token function, String name, Fragment arguments, boolean commas) {
        Span place = function.span();
        return switch (name) {
            case "from_varbyte" -> Fragment.fill("LIMIT_BYTES(FROM_VARBYTE(?), 65535)", place, arguments);
            case "json_serialize" -> Fragment.fill("LIMIT_BYTES(?, 65535)", place, arguments);
            case "get_array_length" ->
                Fragment.fill(
                        "CASE JSON_TYPEOF(?) WHEN 'array' THEN JSON_ARRAY_LENGTH(?) END", place, arguments, arguments);
            case "nvl" -> Fragment.fill("COALESCE(?)", place, arguments);
            case "concat" -> Fragment.fill("((?))", place, arguments);
            // With commas, KDA's SUBSTRING is NULL past the end of the text.
            case "substring" -> Fragment.fill(commas ? "SUBSTR(?)" : "SUBSTRING(?)", place, arguments);
            default -> Fragment.fill("?(?)", place, Fragment.of(function), arguments);
        };
    }
}
