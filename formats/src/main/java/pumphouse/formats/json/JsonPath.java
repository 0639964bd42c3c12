package pumphouse.formats.json;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.formats.output.Visible;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** The part of JSONPath that names one place, or each element of an array: {@code $.a['b c'][2].d[*].e}. */
final class JsonPath {
    private static final int MOST_STEPS = 100;
    private static final Pattern STEP = Pattern.compile(
            "\\.(?<bare>[^.\\[\\]*]++)|\\.?\\[\\s*+(?:(?<each>\\*|0?:)"
                    + "|(?<index>\\d{1,9})|'(?<single>(?:[^'\\\\]++|\\\\.)*+)'|\"(?<double>(?:[^\"\\\\]++|\\\\.)*+)\")\\s*+]",
            Pattern.DOTALL);

    sealed interface Step {}

    record Member(String name) implements Step {}

    record Element(int index) implements Step {}

    record Each() implements Step {}

    private JsonPath() {}

    /** The steps, without a first or last {@code [*]}: a top-level array is opened anyway, and a last one is text. */
    static List<Step> parse(Located path) {
        String text = path.value().strip();
        text = text.startsWith("$") ? text.substring(1) : text.startsWith("[") ? text : "." + text;
        List<Step> steps = new ArrayList<>();
        Matcher step = STEP.matcher(text);
        for (int position = 0; position < text.length() && !text.equals("."); position = step.end()) {
            if (!step.region(position, text.length()).lookingAt() || steps.size() == MOST_STEPS) {
                throw invalid(
                        path,
                        "The JSON path cannot be read from " + Visible.quoted(text.substring(position)),
                        "Write it like $.a.b, $['odd key'], $.a[2] or $.a[*].b. Filters and .. are not supported.");
            }
            steps.add(toStep(step));
        }
        return trimmed(steps);
    }

    static List<Step> trimmed(List<Step> steps) {
        int from = !steps.isEmpty() && steps.get(0) instanceof Each ? 1 : 0;
        int to = steps.size() > from && steps.get(steps.size() - 1) instanceof Each ? steps.size() - 1 : steps.size();
        return List.copyOf(steps.subList(from, to));
    }

    /** The step to a member, as a path spells it. */
    static String spell(String name) {
        return name.matches("[\\p{L}\\w-]+") ? "." + name : "['" + name.replaceAll("['\\\\]", "\\\\$0") + "']";
    }

    static SqlException invalid(Located path, String message, String hint) {
        return new SqlException(ErrorCode.INVALID_PATH, path.span(), message, hint);
    }

    private static Step toStep(Matcher step) {
        if (step.group("bare") != null) {
            return new Member(step.group("bare"));
        }
        if (step.group("index") != null) {
            return new Element(Integer.parseInt(step.group("index")));
        }
        String quoted = step.group("single") == null ? step.group("double") : step.group("single");
        return quoted == null ? new Each() : new Member(quoted.replaceAll("(?s)\\\\(.)", "$1"));
    }
}
