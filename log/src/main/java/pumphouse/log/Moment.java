package pumphouse.log;

/** A position in the log, and the log's time there. */
public record Moment(long position, long logTime) {}
