package pumphouse.formats.json;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** A key, or an index, within its enclosing keys; and the texts that have been seen to follow its value. */
final class Place {
    /** The place of the enclosing object or array. Null for the record itself. */
    final @Nullable Place parent;

    /** Null if no path leads here. */
    final @Nullable PathNode node;

    /** The index within an array, or -1 within an object. */
    final int index;

    /** The first of a chain. For the record itself, these are the texts that start it. */
    @Nullable
    Link link;

    private final Map<Object, Place> children = new HashMap<>();

    Place(@Nullable Place parent, @Nullable PathNode node, int index) {
        this.parent = parent;
        this.node = node;
        this.index = index;
    }

    Place member(String key) {
        return children.computeIfAbsent(key, unused -> new Place(this, node == null ? null : node.member(key), -1));
    }

    /** The elements after the last that a path picks share one place, so arrays of any length cost the same. */
    Place element(int wanted) {
        NavigableMap<Integer, PathNode> picked = node == null ? Collections.emptyNavigableMap() : node.elements;
        int shared = Math.min(wanted, picked.isEmpty() ? 0 : picked.lastKey() + 1);
        return children.computeIfAbsent(shared, unused -> new Place(this, picked.get(shared), shared));
    }
}
