package pumphouse.api.aws;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects the constraints that a request breaks, while shapes walk through it. */
final class Violations {
    private static final int MOST_REPORTED = 10;
    private static final int LONGEST_QUOTE = 4096;

    /** Members' names, and elements' numbers from 1. */
    private final List<Object> path = new ArrayList<>();

    private final List<String> messages = new ArrayList<>();

    private Violations() {}

    static void refuseAny(Shape shape, Object value) {
        Violations found = new Violations();
        shape.check(value, found);
        int count = found.messages.size();
        if (count > 0) {
            throw AwsException.validation(count + " validation " + (count == 1 ? "error" : "errors") + " detected: "
                    + String.join("; ", found.messages));
        }
    }

    static boolean areAny(Shape shape, Object value) {
        Violations found = new Violations();
        shape.check(value, found);
        return !found.messages.isEmpty();
    }

    void enter(Object step) {
        path.add(step);
    }

    void leave() {
        path.remove(path.size() - 1);
    }

    void add(@Nullable Object value, String constraint) {
        if (messages.size() < MOST_REPORTED) {
            String place = path.stream().map(Violations::spell).collect(Collectors.joining("."));
            messages.add("Value " + quote(value) + " at '" + place + "' failed to satisfy constraint: " + constraint);
        }
    }

    private static String spell(Object step) {
        return step instanceof String name
                ? name.substring(0, 1).toLowerCase(Locale.ROOT) + name.substring(1)
                : step + ".member";
    }

    static String quote(@Nullable Object value) {
        if (value == null) {
            return "null";
        }
        String text;
        if (value instanceof byte[] bytes) {
            text = "java.nio.HeapByteBuffer[pos=0 lim=" + bytes.length + " cap=" + bytes.length + "]";
        } else if (value instanceof List<?> list && !list.isEmpty() && list.get(0) instanceof Fields) {
            text = "[...]";
        } else {
            text = value.toString();
        }
        return "'" + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + "'";
    }
}
