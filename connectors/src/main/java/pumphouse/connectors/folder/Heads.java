package pumphouse.connectors.folder;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds, among many files, those of which another may be a rotated copy: they share its stem and its first bytes. */
final class Heads {
    private final Map<String, Set<Integer>> lengthsByStem = new HashMap<>();
    private final Map<Head, List<TrackedFile>> files = new HashMap<>();

    private record Head(String stem, int length, int checksum) {}

    Heads(Collection<TrackedFile> tracked) {
        for (TrackedFile file : tracked) {
            Head head = new Head(file.stamp.stem(), file.extent.headLength(), file.extent.head());
            if (head.length > 0) {
                lengthsByStem
                        .computeIfAbsent(head.stem, any -> new TreeSet<>(Comparator.reverseOrder()))
                        .add(head.length);
                files.computeIfAbsent(head, any -> new ArrayList<>()).add(file);
            }
        }
    }

    /** The longest match first. None if the file cannot be read, which its reading will report. */
    List<TrackedFile> sharedWith(Listing.Found other) {
        String stem = other.stamp().stem();
        Set<Integer> lengths = lengthsByStem.get(stem);
        if (lengths == null) {
            return List.of();
        }
        try (Content content = Content.open(other)) {
            byte[] start = content.read(0, Fingerprint.HEAD_BYTES);
            return lengths.stream()
                    .filter(length -> length <= start.length)
                    .flatMap(length ->
                            files
                                    .getOrDefault(new Head(stem, length, Fingerprint.ofHead(start, length)), List.of())
                                    .stream())
                    .toList();
        } catch (IOException unreadable) {
            return List.of();
        }
    }
}
