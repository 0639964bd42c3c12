package pumphouse.connectors.folder;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The records that one listing found to be new. A file that cannot be read is reported, and left for a later round. */
interface Round extends Closeable {
    /** The first record that has not been taken; null at the end. */
    @Nullable
    Item peek() throws IOException;

    /** Notes in the ledger that the record that {@link #peek} gave is taken. */
    void take(Item item);
}
