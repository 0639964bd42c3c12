package pumphouse.sql;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import pumphouse.sql.text.Span;

/** How names and text are spelled in SQL, and how a name finds what it means. */
public final class Names {
    private static final Pattern FOLDED = Pattern.compile("[A-Z_][A-Z0-9_]*");

    private static final Set<String> RESERVED = Set.of("""
            ALL AND AS BETWEEN CASE CREATE DISTINCT ELSE EXCEPT FALSE FROM HAVING IN INSERT INTERSECT INTO IS JOIN LIKE
            NOT NULL ON OR OVER SELECT STREAM TABLE THEN TRUE UNION UNKNOWN USING VALUES WHEN WHERE WITH
            """.strip().split("\\s+"));

    private Names() {}

    /** The identifier that means exactly {@code name}: bare where that is enough, otherwise in double quotes. */
    public static String quote(String name) {
        boolean bare = FOLDED.matcher(name).matches() && !RESERVED.contains(name);
        return bare ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The string literal whose value is {@code text}. */
    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** The identifier at {@code name} as it was typed, without its quotes. */
    public static String spelling(Span name) {
        String typed = name.text().content().substring(name.start(), name.end());
        return typed.startsWith("\"") ? typed.substring(1, typed.length() - 1).replace("\"\"", "\"") : typed;
    }

    /** Whether {@code word}, in any case, must be quoted to serve as a name. */
    public static boolean isReserved(String word) {
        return RESERVED.contains(word.toUpperCase(Locale.ROOT));
    }

    /** The candidate that equals {@code name}, or else the only one that differs from it just in case. */
    public static Optional<String> match(String name, Collection<String> candidates) {
        if (candidates.contains(name)) {
            return Optional.of(name);
        }
        List<String> alike =
                candidates.stream().filter(name::equalsIgnoreCase).distinct().toList();
        return alike.size() == 1 ? Optional.of(alike.get(0)) : Optional.empty();
    }
}
