package pumphouse.engine.expression.library;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.notation.AccessLogFormat;
import pumphouse.sql.expression.notation.AccessLogFormat.Directive;
import pumphouse.sql.expression.notation.AccessLogFormat.Shape;

/**
 * W3C_LOG_PARSE: finds the fields of a line in one pass, by the literal text that follows each.
 *
 * <p>It allows for what real logs hold: {@code \"} inside quotes, a line cut short before its last quote, and further
 * fields after those of the format.
 */
public final class AccessLogParser implements LogFields {
    private final Prepared<AccessLogFormat> formats = new Prepared<>(AccessLogFormat::of);
    private String line = "";

    /** The start and the end of each field. */
    private int[] bounds = new int[0];

    public @Nullable LogFields matchAccessLog(String text, String formatText) {
        AccessLogFormat format = formats.from(formatText);
        List<Directive> directives = format.directives();
        if (!text.startsWith(format.prefix())) {
            return null;
        }
        line = text;
        bounds = bounds.length < 2 * directives.size() ? new int[2 * directives.size()] : bounds;
        int position = format.prefix().length();
        for (int index = 0; index < directives.size(); index++) {
            Directive directive = directives.get(index);
            String suffix = directive.suffix();
            boolean last = index == directives.size() - 1;
            int end = end(directive.shape(), suffix, position, last);
            if (end < 0 && suffix.contains("--->")) {
                // The REFERER format is documented with a longer arrow than Apache writes.
                suffix = suffix.replace("--->", "->");
                end = end(directive.shape(), suffix, position, last);
            }
            if (end < 0) {
                return null;
            }
            bounds[2 * index] = position;
            bounds[2 * index + 1] = end;
            position = end + suffix.length();
        }
        return this;
    }

    @Override
    public String field(int index) {
        return line.substring(bounds[2 * index], bounds[2 * index + 1]);
    }

    /** Where the field at {@code start} ends, or -1 if the line does not fit the format. */
    private int end(Shape shape, String suffix, int start, boolean last) {
        if (shape == Shape.BRACKETED) {
            int end = line.startsWith("[", start) ? line.indexOf(']', start) + 1 : 0;
            return end > 0 && line.startsWith(suffix, end) ? end : -1;
        }
        if (suffix.isEmpty()) {
            int blank = shape == Shape.WORD ? line.indexOf(' ', start) : -1;
            return blank < 0 ? line.length() : blank;
        }
        char first = suffix.charAt(0);
        int end = line.indexOf(first, start);
        while (end >= 0 && (!line.startsWith(suffix, end) || (first == '"' && isEscaped(end, start)))) {
            end = line.indexOf(first, end + 1);
        }
        return end < 0 && last && first == '"' ? line.length() : end;
    }

    private boolean isEscaped(int index, int start) {
        int from = index;
        while (from > start && line.charAt(from - 1) == '\\') {
            from--;
        }
        return (index - from) % 2 == 1;
    }
}
