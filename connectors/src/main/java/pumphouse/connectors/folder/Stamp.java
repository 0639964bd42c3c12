package pumphouse.connectors.folder;

import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * What a listing says of a file. While it stays the same, so do the bytes.
 *
 * @param name below the folder
 * @param inode empty where the file system has none
 */
record Stamp(String name, String inode, long size, long modified) {
    private static final Pattern STEM = Pattern.compile("[\\p{L}\\p{N}]*");

    static Stamp of(String name, BasicFileAttributes attributes) {
        return new Stamp(
                name,
                Objects.toString(attributes.fileKey(), ""),
                attributes.size(),
                attributes.lastModifiedTime().toMillis());
    }

    /** The name's first word, which rotation keeps: {@code access} for {@code access.log} and {@code access-2.log.gz}. */
    String stem() {
        return STEM.matcher(name.substring(name.lastIndexOf('/') + 1))
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }
}
