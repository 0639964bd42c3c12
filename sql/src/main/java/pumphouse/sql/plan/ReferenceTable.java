package pumphouse.sql.plan;

/** A finite table that is loaded before the first row. Its option {@code path} names the file. */
public record ReferenceTable(String name, RecordLayout layout) {}
