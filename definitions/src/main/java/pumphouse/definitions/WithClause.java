package pumphouse.definitions;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import pumphouse.sql.Names;

/** The options of a generated statement. */
final class WithClause {
    private final List<String> options = new ArrayList<>();

    /** A string literal in which control characters, such as a tab that is a delimiter, are visible and harmless. */
    static String literal(String text) {
        if (text.chars().noneMatch(Character::isISOControl)) {
            return Names.literal(text);
        }
        String escaped = text.replace("\\", "\\\\")
                .codePoints()
                .mapToObj(c ->
                        Character.isISOControl(c) ? String.format(Locale.ROOT, "\\%04X", c) : Character.toString(c))
                .collect(Collectors.joining());
        return "U&" + Names.literal(escaped);
    }

    WithClause text(String name, String value) {
        options.add(name + " = " + literal(value));
        return this;
    }

    void off(String name) {
        options.add(name + " = false");
    }

    @Override
    public String toString() {
        return "\n  WITH (" + String.join(", ", options) + ")";
    }
}
