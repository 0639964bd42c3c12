package pumphouse.connectors;

import java.util.List;

/**
 * A kind of source or sink, as the option {@code connector} names it.
 *
 * <p>Every command that compiles SQL loads these classes, so they must not touch their system's client library before
 * they are opened.
 */
public sealed interface Connector permits SourceConnector, SinkConnector {
    String name();

    /** Its own options, in the manual's order. {@link CommonOptions} has those that the runtime reads. */
    List<Option<?>> options();
}
