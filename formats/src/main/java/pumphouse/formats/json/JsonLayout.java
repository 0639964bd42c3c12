package pumphouse.formats.json;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Projection;
import pumphouse.formats.json.JsonPath.Each;
import pumphouse.formats.json.JsonPath.Element;
import pumphouse.formats.json.JsonPath.Member;
import pumphouse.formats.json.JsonPath.Step;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.text.Located;

/** The paths of a layout, merged into one tree that starts at the row. Threads may share it. */
public final class JsonLayout {
    private final PathNode root = new PathNode(0, "");
    private final List<Step> rowPath;
    private final int fieldCount;
    private final boolean exactNames;
    private int nodeCount = 1;
    private @Nullable PathNode flattened;

    private JsonLayout(Projection projection) {
        Located stated = projection.options().rowPath();
        rowPath = stated == null ? List.of() : JsonPath.parse(stated);
        fieldCount = projection.fields().size();
        exactNames = projection.options().kda();
        if (stated != null && rowPath.contains(new Each())) {
            throw JsonPath.invalid(
                    stated,
                    "A row_path cannot lead through every element of an array",
                    "End it at the outer array, and give the columns paths like $.inner[*].name.");
        }
    }

    /** Merges the paths, and throws {@code SqlException} for one that is wrong. */
    public static JsonLayout of(Projection projection) {
        JsonLayout layout = new JsonLayout(projection);
        for (int index = 0; index < layout.fieldCount; index++) {
            layout.add(projection.fields().get(index), index, projection.reads(index));
        }
        return layout;
    }

    PathNode root() {
        return root;
    }

    /** A document that has this row, and no other, at the row path. */
    public String documentOf(String row) {
        String document = "[" + row + "]";
        for (int index = rowPath.size() - 1; index >= 0; index--) {
            Step step = rowPath.get(index);
            document = step instanceof JsonPath.Member member
                    ? "{" + quoted(member.name()) + ":" + document + "}"
                    : "[" + "0,".repeat(((JsonPath.Element) step).index()) + document + "]";
        }
        return document;
    }

    /** Text as a string of JSON. */
    public static String quoted(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    List<Step> rowPath() {
        return rowPath;
    }

    int fieldCount() {
        return fieldCount;
    }

    int nodeCount() {
        return nodeCount;
    }

    boolean exactNames() {
        return exactNames;
    }

    /** A field that is not read still shapes the tree: it claims its name, and it decides how many rows there are. */
    private void add(RecordField field, int index, boolean read) {
        Located path = Objects.requireNonNullElse(field.path(), field.spelling());
        List<Step> steps = field.path() == null ? List.of(new Member(path.value())) : fromRow(JsonPath.parse(path));
        List<PathNode> nodes = new ArrayList<>(List.of(root));
        PathNode node = root;
        for (Step step : steps) {
            if (step instanceof Each) {
                nodes.forEach(outer -> outer.flattens = true);
            }
            node = child(node, step, path);
            nodes.add(node);
        }
        if (read) {
            nodes.forEach(outer -> outer.fieldsWithin.add(index));
            node.fields.add(index);
        }
    }

    private List<Step> fromRow(List<Step> steps) {
        boolean absolute = steps.size() >= rowPath.size()
                && steps.subList(0, rowPath.size()).equals(rowPath);
        return absolute ? JsonPath.trimmed(steps.subList(rowPath.size(), steps.size())) : steps;
    }

    private PathNode child(PathNode parent, Step step, Located path) {
        if (step instanceof Element element) {
            return parent.elements.computeIfAbsent(element.index(), index -> new PathNode(nodeCount++, ""));
        }
        if (step instanceof Member member) {
            return parent.members.computeIfAbsent(member.name(), name -> {
                PathNode node = new PathNode(nodeCount++, name);
                if (!exactNames) {
                    parent.membersIgnoringCase
                            .computeIfAbsent(name, key -> new ArrayList<>())
                            .add(node);
                }
                return node;
            });
        }
        if (flattened != null && flattened != parent) {
            throw JsonPath.invalid(
                    path,
                    "Only one array can be flattened into rows, and only one level deep",
                    "End this path at the array to get it as JSON text, or pick one element, as in [0].");
        }
        flattened = parent;
        PathNode each = parent.each == null ? new PathNode(nodeCount++, "") : parent.each;
        parent.each = each;
        return each;
    }
}
