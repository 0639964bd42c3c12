package pumphouse.engine;

/**
 * An error that arose outside the engine, for {@code error_stream}.
 *
 * @param owner the source that could not take a record, or the sink whose destination refused a row
 */
public record Fault(String owner, boolean isOfSource, String message, long rowtime, byte[] data) {}
