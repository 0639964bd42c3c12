package pumphouse.sql.parser;

import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.tree.TerminalNode;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.ExpressionException;
import pumphouse.sql.expression.Types;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/** Reads the names of types. */
final class TypeNames {
    private static final int ABSENT = -1;
    static final List<String> USUAL = List.of(
            "INTEGER", "BIGINT", "SMALLINT", "DOUBLE", "REAL", "DECIMAL", "VARCHAR", "BOOLEAN", "TIMESTAMP", "DATE");

    /** What other languages call our types. */
    private static final Map<String, String> FOREIGN = Map.of(
            "STRING", "VARCHAR", "LONG", "BIGINT", "DATETIME", "TIMESTAMP", "BOOL", "BOOLEAN", "NUMBER", "DECIMAL");

    private final Places places;

    TypeNames(Places places) {
        this.places = places;
    }

    SqlType columnType(SqlParser.TypeContext rule) {
        if (rule.qualifier() != null) {
            throw invalid(rule, "A column cannot be an INTERVAL", "Store a count of its unit, as a BIGINT.");
        }
        return type(rule);
    }

    SqlType type(SqlParser.TypeContext rule) {
        if (rule.qualifier() != null) {
            return interval(rule.qualifier());
        }
        String second = rule.PRECISION() != null ? " PRECISION" : rule.VARYING() != null ? " VARYING" : "";
        String written = places.name(rule).value() + second;
        String name = written.equals("TEXT") ? "VARCHAR" : written;
        SqlType plain = plain(name, rule);
        if (rule.sizes() == null) {
            return plain;
        }
        List<Integer> sizes = rule.sizes().INTEGER().stream()
                .map(digits -> (int) Math.min(size(digits), Integer.MAX_VALUE))
                .toList();
        if (sizes.size() > 1 && plain.kind() != TypeKind.DECIMAL) {
            throw invalid(rule, name + " has no scale", "For a fixed number of decimals, use DECIMAL.");
        }
        try {
            return Types.named(name, sizes.get(0), sizes.size() > 1 ? sizes.get(1) : ABSENT);
        } catch (ExpressionException outOfRange) {
            throw invalid(rule, noSuchType(rule), outOfRange.hint());
        }
    }

    static SqlType interval(SqlParser.QualifierContext rule) {
        TimeField first = field(rule.first.getType());
        return SqlType.interval(first, rule.last == null ? first : field(rule.last.getType()));
    }

    /** A whole number, or the greatest {@code long} if it is greater still. */
    static long size(TerminalNode digits) {
        try {
            return Long.parseLong(digits.getText());
        } catch (NumberFormatException tooLarge) {
            return Long.MAX_VALUE;
        }
    }

    private SqlType plain(String name, SqlParser.TypeContext rule) {
        try {
            return Types.named(name, ABSENT, ABSENT);
        } catch (ExpressionException unknown) {
            throw new SqlException(
                    ErrorCode.UNKNOWN_TYPE,
                    places.of(rule),
                    noSuchType(rule),
                    Wording.closest(FOREIGN.getOrDefault(name, name), USUAL)
                            .map(match -> "Did you mean " + match + "?")
                            .orElse("The usual types are " + Wording.list(USUAL, "and") + "."));
        }
    }

    private static TimeField field(int keyword) {
        return TimeField.valueOf(SqlParser.VOCABULARY.getSymbolicName(keyword));
    }

    private String noSuchType(SqlParser.TypeContext rule) {
        return "There is no type " + Wording.excerpt(places.of(rule));
    }

    private SqlException invalid(SqlParser.TypeContext rule, String message, String hint) {
        return new SqlException(ErrorCode.INVALID_TYPE, places.of(rule), message, hint);
    }
}
