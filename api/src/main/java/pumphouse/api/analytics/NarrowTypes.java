package pumphouse.api.analytics;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import pumphouse.rows.SqlType;

/** The types that KDA's discovery gave: the smallest that hold the sample, where Pumphouse's own are wide. */
final class NarrowTypes {
    private static final int SHORTEST_VARCHAR = 4;
    private static final int DIGITS_OF_REAL = 7;
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern TIMESTAMP = Pattern.compile(DATE + " \\d\\d:\\d\\d:\\d\\d(\\.\\d+)?");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");

    private NarrowTypes() {}

    /** @param values the column's values as text, without its NULLs */
    static String of(SqlType wide, List<String> values) {
        List<String> filled = values.stream()
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .toList();
        Optional<String> narrow = switch (wide.kind()) {
            case BOOLEAN -> Optional.of("BOOLEAN");
            case BIGINT ->
                numbers(filled)
                        .map(all -> all.allMatch(number -> number.toBigInteger().bitLength() < Integer.SIZE)
                                ? "INTEGER"
                                : "BIGINT");
            case DOUBLE, DECIMAL -> numbers(filled).map(all -> all.allMatch(NarrowTypes::fitsReal) ? "REAL" : "DOUBLE");
            case DATE -> Optional.of("DATE").filter(type -> allMatch(DATE, filled));
            case TIMESTAMP -> Optional.of("TIMESTAMP").filter(type -> allMatch(TIMESTAMP, filled));
            default -> Optional.empty();
        };
        return narrow.orElseGet(() -> varchar(values));
    }

    private static Optional<Stream<BigDecimal>> numbers(List<String> values) {
        return allMatch(NUMBER, values) ? Optional.of(values.stream().map(BigDecimal::new)) : Optional.empty();
    }

    private static boolean fitsReal(BigDecimal number) {
        return number.precision() <= DIGITS_OF_REAL && Float.isFinite(number.floatValue());
    }

    private static boolean allMatch(Pattern form, List<String> values) {
        return values.stream().allMatch(form.asMatchPredicate());
    }

    private static String varchar(List<String> values) {
        int longest = values.stream().mapToInt(String::length).max().orElse(0);
        return "VARCHAR(" + Integer.highestOneBit(2 * Math.max(longest, SHORTEST_VARCHAR) - 1) + ")";
    }
}
