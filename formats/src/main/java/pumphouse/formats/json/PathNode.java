package pumphouse.formats.json;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A place in a record that some path leads to or through. The tree is not changed once it is built. */
final class PathNode {
    /** From 0, within the tree. */
    final int id;

    /** The name of the member, for one that is. */
    final String name;

    /** The fields that take the value here. */
    final List<Integer> fields = new ArrayList<>();

    /** Those, and the fields that take a value inside it. */
    final List<Integer> fieldsWithin = new ArrayList<>();

    final Map<String, PathNode> members = new HashMap<>();
    final Map<String, List<PathNode>> membersIgnoringCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    final NavigableMap<Integer, PathNode> elements = new TreeMap<>();

    /** Stands for every element, if this is the array that is flattened. */
    @Nullable
    PathNode each;

    /** Whether the flattened array is here or inside. */
    boolean flattens;

    PathNode(int id, String name) {
        this.id = id;
        this.name = name;
    }

    /** The member of exactly that name, or else the only one that differs in case alone. Null if none matters. */
    @Nullable
    PathNode member(String key) {
        PathNode member = members.get(key);
        if (member == null) {
            List<PathNode> alike = membersIgnoringCase.getOrDefault(key, List.of());
            member = alike.size() == 1 ? alike.get(0) : null;
        }
        return member != null && (member.flattens || !member.fieldsWithin.isEmpty()) ? member : null;
    }

    boolean hasChildren() {
        return !members.isEmpty() || !elements.isEmpty() || each != null;
    }
}
