package pumphouse.runtime.cluster;

import java.util.List;
import pumphouse.engine.Counts;
import pumphouse.engine.Part;

/**
 * The marker with which a job ends each checkpoint in its tables' topic. The records before it are all that one prefix
 * of the input gave.
 *
 * @param logTime how far that prefix reaches
 */
public record Progress(int version, long generation, long logTime, List<PartCounts> counts) {
    public static final int FORMAT_VERSION = 1;

    /** What one source or pump has done. */
    public record PartCounts(Part part, Counts counts) {}

    /** Throws {@link IllegalArgumentException} if the bytes are damaged or of another format version. */
    public static Progress read(byte[] json) {
        return VersionedJson.read(json, Progress.class, FORMAT_VERSION, "A progress marker");
    }

    public byte[] toBytes() {
        return VersionedJson.write(this);
    }
}
