package pumphouse.log;

import java.util.List;
import java.util.Optional;

/** Named blobs that are too large to go through the log's writer. A name is letters, digits, dots and hyphens. */
public interface Snapshots {
    /** Returns once the whole blob is durable. A crash leaves all of it or none. */
    void save(String name, byte[] content);

    /** Empty if there is none, or if it cannot be read. */
    Optional<byte[]> load(String name);

    List<String> names();

    void delete(String name);
}
