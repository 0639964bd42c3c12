package pumphouse.formats.xml;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Limits;
import pumphouse.formats.output.Visible;
import pumphouse.sql.Names;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** A small part of XPath: {@code ../a/b[@c="d"][2]/@e}, or the same from the root. */
public final class XmlPath {
    private static final String NAME = "(?:[\\p{L}_][\\p{L}\\p{N}_.-]*+:)?([\\p{L}_][\\p{L}\\p{M}\\p{N}_.-]*+|\\*)";
    private static final Pattern ELEMENT = Pattern.compile(NAME);
    private static final Pattern ATTRIBUTE = Pattern.compile("@" + NAME);
    private static final Pattern PREDICATE = Pattern.compile(
            "\\[\\s*+(?:@" + NAME + "\\s*+=\\s*+(?:\"([^\"]*+)\"|'([^']*+)'|(\\d++))|([1-9]\\d{0,8}))\\s*+]");

    /** A step to a child. Its position counts from 1 among the elements that fit otherwise; 0 takes any. */
    record Step(String name, Map<String, String> attributes, int position) {
        boolean fits(Element element, boolean exact) {
            boolean named =
                    name.equals("*") || (exact ? name.equals(element.name) : name.equalsIgnoreCase(element.name));
            if (!named) {
                return false;
            }
            for (Map.Entry<String, String> wanted : attributes.entrySet()) {
                if (!wanted.getValue().equals(attribute(element, wanted.getKey()))) {
                    return false;
                }
            }
            return true;
        }
    }

    private final List<Step> steps = new ArrayList<>();
    private boolean absolute;
    private int ups;
    private @Nullable String attribute;

    /** Whether it is a column's own name, which finds an attribute if no element has it. */
    private boolean bareName;

    private XmlPath() {}

    /** The path of a field, stated or not. Throws {@link SqlException} if it is wrong. */
    public static XmlPath ofField(RecordField field) {
        if (field.path() != null) {
            return parse(field.path(), field.path().value().strip());
        }
        XmlPath path = new XmlPath();
        path.steps.add(new Step(field.spelling().value(), Map.of(), 0));
        path.bareName = true;
        return path;
    }

    /** The path of the row elements. One that is not absolute fits at any depth. */
    public static XmlPath ofRows(Located rowPath) {
        XmlPath path = parse(rowPath, rowPath.value().strip().replaceFirst("^//", ""));
        if (path.steps.isEmpty()
                || path.ups > 0
                || path.attribute != null
                || path.steps.stream().anyMatch(step -> step.position > 0)) {
            throw new SqlException(
                    ErrorCode.INVALID_PATH,
                    rowPath.span(),
                    "A row_path must name elements, and cannot pick them by position",
                    "Write it like /feed/entry or //entry[@type=\"car\"].");
        }
        return path;
    }

    /** The path from the root through elements of these names. */
    static XmlPath ofNames(List<String> names) {
        XmlPath path = new XmlPath();
        path.absolute = true;
        names.forEach(name -> path.steps.add(new Step(name, Map.of(), 0)));
        return path;
    }

    /** Whether this path of rows leads to {@code element}. */
    boolean leadsTo(Element element) {
        Element current = element;
        for (int index = steps.size() - 1; index >= 0; index--) {
            if (current.parent == null || !steps.get(index).fits(current, false)) {
                return false;
            }
            current = current.parent;
        }
        return !absolute || current.parent == null;
    }

    /** Whether the path may pass through an element of this name outside the row. */
    boolean mayNeed(String name) {
        return (absolute || ups > 0)
                && steps.stream().anyMatch(step -> step.name.equals("*") || step.name.equalsIgnoreCase(name));
    }

    /** The value for a row, if there is one so far. */
    @Nullable
    String valueFor(Element row) {
        Descent descent = descent(row);
        String value = find(descent.start, descent.firstStep);
        return value == null && bareName ? attribute(row, steps.get(0).name) : value;
    }

    /** Whether more of the document could still give a value where there is none. */
    boolean awaits(Element row) {
        Descent descent = descent(row);
        return !descent.start.closed && descent.firstStep < steps.size() && valueFor(row) == null;
    }

    private record Descent(Element start, int firstStep) {}

    /** Where the path leaves the row and its ancestors. As far as an absolute one fits them, it means them. */
    private Descent descent(Element row) {
        Element start = row;
        for (int up = 0; up < ups && start.parent != null; up++) {
            start = start.parent;
        }
        if (!absolute) {
            return new Descent(start, 0);
        }
        Deque<Element> chain = new ArrayDeque<>();
        for (; start.parent != null; start = start.parent) {
            chain.push(start);
        }
        int index = 0;
        while (index < steps.size()
                && !chain.isEmpty()
                && steps.get(index).position == 0
                && steps.get(index).fits(chain.element(), false)) {
            start = chain.pop();
            index++;
        }
        return new Descent(start, index);
    }

    /** The first value in document order. Names in another case count only where no element has the exact one. */
    private @Nullable String find(Element element, int index) {
        if (index == steps.size()) {
            return attribute == null ? element.value() : attribute(element, attribute);
        }
        Step step = steps.get(index);
        String spelling = null;
        for (Element child : element.children) {
            if (child.name.equals(step.name)) {
                spelling = step.name;
                break;
            }
            if (child.name.equalsIgnoreCase(step.name)) {
                spelling = spelling == null || spelling.equals(child.name) ? child.name : step.name;
            }
        }
        boolean exact = step.name.equals(spelling);
        int count = 0;
        for (Element child : element.children) {
            if (step.fits(child, exact) && (step.position == 0 || step.position == ++count)) {
                String value = find(child, index + 1);
                if (value != null) {
                    return value;
                }
            }
        }
        return null;
    }

    private static @Nullable String attribute(Element element, String name) {
        String value = element.attributes.get(name);
        return value != null
                ? value
                : Names.match(name, element.attributes.keySet())
                        .map(element.attributes::get)
                        .orElse(null);
    }

    private static XmlPath parse(Located source, String text) {
        XmlPath path = new XmlPath();
        path.absolute = text.startsWith("/");
        int position = path.absolute ? 1 : 0;
        while (true) {
            int end =
                    path.attribute == null && path.steps.size() < Limits.NESTING ? path.parseStep(text, position) : -1;
            if (end == text.length()) {
                return path;
            }
            if (end < 0 || text.charAt(end) != '/') {
                throw new SqlException(
                        ErrorCode.INVALID_PATH,
                        source.span(),
                        "The XML path cannot be read from " + Visible.quoted(text.substring(Math.max(position, end))),
                        "Write it like a/b, @id, a[@kind=\"x\"]/b, a[2], ../c or /root/d.");
            }
            position = end + 1;
        }
    }

    /** Adds the step at {@code from}. Returns where it ends, or -1. */
    private int parseStep(String text, int from) {
        if (text.startsWith("..", from)) {
            ups++;
            return absolute || !steps.isEmpty() ? -1 : from + 2;
        }
        if (text.startsWith(".", from) || text.startsWith("text()", from)) {
            return from + (text.charAt(from) == '.' ? 1 : "text()".length());
        }
        Matcher name = ATTRIBUTE.matcher(text).region(from, text.length());
        if (name.lookingAt()) {
            attribute = name.group(1);
            return name.end();
        }
        if (!name.usePattern(ELEMENT).lookingAt()) {
            return -1;
        }
        Map<String, String> attributes = new LinkedHashMap<>();
        int position = 0;
        int end = name.end();
        Matcher predicate = PREDICATE.matcher(text);
        while (position == 0 && predicate.region(end, text.length()).lookingAt()) {
            if (predicate.group(1) == null) {
                position = Integer.parseInt(predicate.group(5));
            } else {
                attributes.put(
                        predicate.group(1),
                        predicate.group(predicate.start(2) >= 0 ? 2 : predicate.start(3) >= 0 ? 3 : 4));
            }
            end = predicate.end();
        }
        steps.add(new Step(name.group(1), attributes, position));
        return end;
    }
}
