package pumphouse.sql.plan;

/** A destination for the rows of {@code stream}. */
public record Sink(String name, String stream, Options options) {}
