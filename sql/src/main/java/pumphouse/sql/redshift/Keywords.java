package pumphouse.sql.redshift;

import java.util.Set;

/** The words that are never the name of a column, by what they do in an expression. */
final class Keywords {
    /** They stand between operands, or before one. */
    static final Set<String> OPERATORS =
            words("+ - * / % || = <> != < <= > >= AND OR NOT IS IN LIKE SIMILAR TO BETWEEN ESCAPE");

    /** They part the arguments of a call, or come before the first. */
    static final Set<String> IN_CALLS = words(", FROM FOR PLACING DISTINCT ALL BOTH LEADING TRAILING");

    static final Set<String> TIME_UNITS = words("YEAR MONTH DAY HOUR MINUTE SECOND");

    private static final Set<String> ENDINGS = words("""
            AS WHEN THEN ELSE END SELECT WITH WHERE GROUP HAVING ORDER LIMIT OFFSET QUALIFY UNION INTERSECT EXCEPT MINUS
            JOIN ON""");

    private Keywords() {}

    static boolean isFreeName(Token token) {
        return token.isName() && !token.isIn(OPERATORS) && !token.isIn(IN_CALLS) && !token.isIn(ENDINGS);
    }

    static Set<String> words(String list) {
        return Set.of(list.split("\\s+"));
    }
}
