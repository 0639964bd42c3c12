package pumphouse.formats.xml;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import pumphouse.formats.InputException;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Input;
import pumphouse.formats.survey.Findings;
import pumphouse.formats.survey.TypeTally;
import pumphouse.formats.value.Conventions;
import pumphouse.sql.text.Located;

/** Discovers the row element of XML, and the columns in it and above it. */
public final class XmlSurvey {
    /** Attributes of XML Schema, which say nothing about the data. */
    private static final Set<String> IGNORED = Set.of("schemaLocation", "noNamespaceSchemaLocation", "nil");

    /** How many repeats of an element within a row get columns of their own. */
    private static final int MOST_REPEATS = 20;

    private record Value(String name, TypeTally tally) {}

    private final Conventions conventions;
    private final Map<String, Value> valuesByPath = new LinkedHashMap<>();

    private XmlSurvey(Conventions conventions) {
        this.conventions = conventions;
    }

    public static void survey(Input input, FormatOptions options, Findings findings) {
        if (input.head(1).length() == 0) {
            return;
        }
        Element document = sample(input);
        Located stated = options.rowPath();
        XmlPath rowPath = stated == null ? XmlPath.ofNames(rowNames(document)) : XmlPath.ofRows(stated);
        if (stated == null) {
            findings.option("row_path", "/" + String.join("/", rowNames(document)));
        }
        List<Element> rows = new ArrayList<>();
        collectRows(document, rowPath, rows);
        if (rows.isEmpty()) {
            throw findings.failure("no whole element is at row_path in the first megabyte");
        }
        XmlSurvey survey = new XmlSurvey(options.conventions());
        survey.addAll(rows, "", "");
        survey.addOutside(rows.get(0));
        survey.valuesByPath.forEach((path, value) -> {
            if (path.equals(value.name)) {
                findings.column(value.name, path, value.tally);
            } else {
                findings.nestedColumn(value.name, path, value.tally);
            }
        });
    }

    /** The start of the first document, as a tree. */
    static Element sample(Input input) {
        Input.Head head = input.head(Findings.SAMPLE_BYTES);
        InputStream bytes = new ByteArrayInputStream(head.bytes(), 0, Math.min(head.length(), Findings.SAMPLE_BYTES));
        ElementReader reader = new ElementReader(input.name(), bytes, input.isTranscoded(), row -> false, name -> true);
        Element document = reader.document();
        try {
            reader.next();
        } catch (InputException e) {
            // A sample ends anywhere. A real fault is met again, in its turn, by the reader of the rows.
            if (document.children.isEmpty()
                    || document.children.get(0).children.stream().noneMatch(XmlSurvey::holdsWhole)) {
                throw e;
            }
        }
        return document;
    }

    /** The names that lead to the outermost element that repeats and has parts. If none does, to the root. */
    static List<String> rowNames(Element document) {
        for (List<Element> level = document.children; !level.isEmpty(); level = childrenOf(level)) {
            Optional<List<Element>> repeated = level.stream()
                    .flatMap(parent -> byName(parent.children).values().stream())
                    .filter(group -> group.size() > 1 && group.stream().anyMatch(XmlSurvey::hasParts))
                    .max(Comparator.comparingInt(List::size));
            if (repeated.isPresent()) {
                return namesTo(repeated.get().get(0));
            }
        }
        return document.children.isEmpty() ? List.of("*") : namesTo(document.children.get(0));
    }

    private static boolean holdsWhole(Element element) {
        return element.closed || element.children.stream().anyMatch(XmlSurvey::holdsWhole);
    }

    private static boolean hasParts(Element element) {
        return !element.children.isEmpty() || !element.attributes.isEmpty();
    }

    private static List<String> namesTo(Element element) {
        Deque<String> names = new ArrayDeque<>();
        for (Element step = element; step.parent != null; step = step.parent) {
            names.push(step.name);
        }
        return List.copyOf(names);
    }

    private static void collectRows(Element parent, XmlPath rowPath, List<Element> rows) {
        for (Element child : parent.children) {
            if (!rowPath.leadsTo(child)) {
                collectRows(child, rowPath, rows);
            } else if (child.closed) {
                rows.add(child);
            }
        }
    }

    /**
     * Adds the values in elements that all lie at one path.
     *
     * @param prefix that path and a slash, or nothing for the rows themselves
     * @param suffix tells the names of repeated elements apart
     */
    private void addAll(List<Element> elements, String prefix, String suffix) {
        for (Element element : elements) {
            element.attributes.forEach((name, value) -> {
                if (!IGNORED.contains(name) && !prefix.endsWith(predicate(name, value) + "/")) {
                    add(name + suffix, prefix + "@" + name, value);
                }
            });
            if (element.hasText() || !hasParts(element)) {
                add(
                        element.name + suffix,
                        prefix.isEmpty() ? "." : prefix.substring(0, prefix.length() - 1),
                        element.value());
            }
        }
        byName(childrenOf(elements)).forEach((name, group) -> {
            Collection<List<Element>> siblings = group.stream()
                    .collect(Collectors.groupingBy(child -> child.parent, LinkedHashMap::new, Collectors.toList()))
                    .values();
            if (siblings.size() == group.size()) {
                addAll(group, prefix + name + "/", suffix);
            } else {
                addRepeated(siblings, prefix + name, suffix);
            }
        });
    }

    /** Repeats are told apart by an attribute that has few values and differs among them, or else by position. */
    private void addRepeated(Collection<List<Element>> siblings, String path, String suffix) {
        List<Element> all = siblings.stream().flatMap(List::stream).toList();
        String key = all.get(0).attributes.keySet().stream()
                .filter(name -> siblings.stream().allMatch(group -> distinctValues(group, name) == group.size()))
                .filter(name -> distinctValues(all, name) <= MOST_REPEATS)
                .findFirst()
                .orElse(null);
        Map<String, List<Element>> repeats = new LinkedHashMap<>();
        for (List<Element> group : siblings) {
            for (int index = 0; index < Math.min(group.size(), MOST_REPEATS); index++) {
                String label = key == null
                        ? String.valueOf(index + 1)
                        : String.valueOf(group.get(index).attributes.get(key));
                repeats.computeIfAbsent(label, unused -> new ArrayList<>()).add(group.get(index));
            }
        }
        repeats.forEach((label, group) -> addAll(
                group, path + (key == null ? "[" + label + "]" : predicate(key, label)) + "/", suffix + "_" + label));
    }

    /** Adds the plain values that the ancestors of a row give before it, and the attributes of those below the root. */
    private void addOutside(Element row) {
        for (Element inner = row; inner.parent != null && inner.parent.parent != null; inner = inner.parent) {
            Element outer = inner.parent;
            String prefix = "/" + String.join("/", namesTo(outer)) + "/";
            if (namesTo(outer).size() > 1) {
                outer.attributes.forEach((name, value) -> add(name, prefix + "@" + name, value));
            }
            for (Element sibling : outer.children.subList(0, outer.children.indexOf(inner))) {
                if (sibling.children.isEmpty() && sibling.hasText()) {
                    add(sibling.name, prefix + sibling.name, sibling.value());
                }
            }
        }
    }

    private void add(String name, String path, String text) {
        valuesByPath
                .computeIfAbsent(path, unused -> new Value(name, new TypeTally(conventions)))
                .tally
                .addCell(text);
    }

    private static long distinctValues(List<Element> elements, String attribute) {
        return elements.stream()
                .map(element -> element.attributes.get(attribute))
                .filter(value -> value != null && !value.contains("\""))
                .distinct()
                .count();
    }

    private static String predicate(String attribute, String value) {
        return "[@" + attribute + "=\"" + value + "\"]";
    }

    private static List<Element> childrenOf(List<Element> elements) {
        return elements.stream().flatMap(element -> element.children.stream()).toList();
    }

    private static Map<String, List<Element>> byName(List<Element> elements) {
        return elements.stream()
                .collect(Collectors.groupingBy(element -> element.name, LinkedHashMap::new, Collectors.toList()));
    }
}
