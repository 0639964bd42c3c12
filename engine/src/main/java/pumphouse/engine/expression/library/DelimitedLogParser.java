package pumphouse.engine.expression.library;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** VARIABLE_COLUMN_LOG_PARSE: splits a line at a delimiter, except where that is escaped or quoted. */
public final class DelimitedLogParser implements LogFields {
    private final List<String> fields = new ArrayList<>();
    private final StringBuilder field = new StringBuilder();

    /**
     * A quote opens only at the start of a field. A line that leaves one open does not parse.
     *
     * @param escape empty for none
     * @param quotes empty for none, one character, or an opening and a closing one
     */
    public @Nullable LogFields matchDelimited(String line, String delimiter, String escape, String quotes) {
        fields.clear();
        field.setLength(0);
        boolean quoted = false;
        int fieldStart = 0;
        for (int position = 0; position < line.length(); ) {
            char character = line.charAt(position);
            int escaped = position + escape.length();
            boolean escapes = !escape.isEmpty() && escaped < line.length() && line.startsWith(escape, position);
            if (position == fieldStart && !quotes.isEmpty() && character == quotes.charAt(0)) {
                quoted = true;
                position++;
            } else if (escapes && quotes.indexOf(line.charAt(escaped)) >= 0) {
                field.append(line.charAt(escaped));
                position = escaped + 1;
            } else if (quoted && character == quotes.charAt(quotes.length() - 1)) {
                quoted = false;
                position++;
            } else if (escapes && line.startsWith(delimiter, escaped)) {
                field.append(delimiter);
                position = escaped + delimiter.length();
            } else if (!quoted && line.startsWith(delimiter, position)) {
                endField();
                position += delimiter.length();
                fieldStart = position;
            } else {
                field.append(character);
                position++;
            }
        }
        endField();
        return quoted ? null : this;
    }

    @Override
    public @Nullable String field(int index) {
        return index < fields.size() ? fields.get(index) : null;
    }

    private void endField() {
        fields.add(field.toString());
        field.setLength(0);
    }
}
