package pumphouse.connectors.objects;

import java.io.Closeable;
import java.io.IOException;

/** Somewhere that keeps objects by key. Confined to one thread. */
public interface ObjectStore extends Closeable {
    /** Stores all of {@code content} durably, or nothing that a reader could see. An object that is there already stays. */
    void putIfAbsent(String key, byte[] content) throws IOException;
}
