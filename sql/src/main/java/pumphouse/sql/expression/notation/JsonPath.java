package pumphouse.sql.expression.notation;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A path to one value in a JSON document, such as {@code $.items[0]['unit price']}.
 *
 * @param steps keys of objects, and indexes of arrays as digits
 */
public record JsonPath(List<String> steps) {
    private static final Pattern STEP =
            Pattern.compile("\\.\"([^\"]*)\"|\\.([^.\\[*\"]+)|\\[(\\d+)]|\\['([^']*)']|\\[\"([^\"]*)\"]");

    public static JsonPath of(String path) {
        if (!path.startsWith("$")) {
            throw Excerpt.invalid("JSON path", path, "it must start with $");
        }
        List<String> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        for (int position = 1; position < path.length(); position = step.end()) {
            if (!step.region(position, path.length()).lookingAt()) {
                throw Excerpt.invalid("JSON path", path, "no key or index is at position " + (position + 1));
            }
            IntStream.rangeClosed(1, step.groupCount())
                    .mapToObj(step::group)
                    .filter(Objects::nonNull)
                    .forEach(steps::add);
        }
        return new JsonPath(List.copyOf(steps));
    }
}
