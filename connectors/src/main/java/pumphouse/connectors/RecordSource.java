package pumphouse.connectors;

import java.io.IOException;

/**
 * An open source. Confined to one thread, which is interrupted when the source is to stop.
 *
 * <p>The records of a fetch are committed together with its position, before the next is asked for. After any failure but
 * {@link TryAgain} the source is closed, and another is opened at the last committed position.
 */
public interface RecordSource extends AutoCloseable {
    /** It may block on the network, with a timeout, but never sleeps: see {@link Fetched#pause}. */
    Fetched fetch() throws Exception;

    @Override
    void close() throws IOException;
}
