package pumphouse.sql.expression.notation;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * An Apache log format: directives with literal text between them.
 *
 * @param prefix the text before the first directive
 */
public record AccessLogFormat(String prefix, List<Directive> directives) {
    private static final String COMMON = "%h %l %u %t \"%r\" %>s %b";
    private static final Map<String, String> NAMED = Map.of(
            "COMMON",
            COMMON,
            "COMMON WITH VHOST",
            "%v " + COMMON,
            "NCSA EXTENDED",
            COMMON + " \"%[Referer]i\" \"%[User-agent]i\"",
            "REFERER",
            "%[Referer]i ---> %U",
            "AGENT",
            "%[User-agent]i");
    private static final Pattern DIRECTIVE = Pattern.compile(
            "%[!\\d,<>]*(?<name>\\[[^\\]]*]|\\{[^}]*})?[<>]?(?<letter>[aAbBCDefhHiIlmnoOpPqrstTuUvVX])");

    /**
     * One field.
     *
     * @param suffix the text between it and the next
     */
    public record Directive(Shape shape, String suffix) {}

    /** What a field may hold. */
    public enum Shape {
        /** No blank. */
        WORD,
        /** A time in square brackets. */
        BRACKETED,
        /** Anything. */
        TEXT
    }

    /** Reads the name of a format, or its directives. */
    public static AccessLogFormat of(String format) {
        String text = NAMED.getOrDefault(format.strip().toUpperCase(Locale.ROOT), format)
                .replace("\\\"", "\"");
        List<String> literals = new ArrayList<>();
        List<Shape> shapes = new ArrayList<>();
        StringBuilder literal = new StringBuilder();
        Matcher matcher = DIRECTIVE.matcher(text);
        for (int position = 0; position < text.length(); ) {
            if (text.charAt(position) != '%' || text.startsWith("%%", position)) {
                literal.append(text.charAt(position));
                position += text.charAt(position) == '%' ? 2 : 1;
            } else if (matcher.region(position, text.length()).lookingAt()) {
                literals.add(literal.toString());
                literal.setLength(0);
                shapes.add(shape(matcher.group("letter"), matcher.group("name") != null));
                position = matcher.end();
            } else {
                throw Excerpt.invalid(
                        "log format", format, "there is no directive " + Excerpt.of(text.substring(position)));
            }
        }
        if (shapes.isEmpty()) {
            throw Excerpt.invalid("log format", format, "it is no supported name, and has no % directive");
        }
        literals.add(literal.toString());
        return new AccessLogFormat(
                literals.get(0),
                IntStream.range(0, shapes.size())
                        .mapToObj(index -> new Directive(shapes.get(index), literals.get(index + 1)))
                        .toList());
    }

    private static Shape shape(String letter, boolean named) {
        return letter.equals("t") && !named ? Shape.BRACKETED : "Cefinort".contains(letter) ? Shape.TEXT : Shape.WORD;
    }
}
