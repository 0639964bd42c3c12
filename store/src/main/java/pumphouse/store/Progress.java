package pumphouse.store;

/**
 * How far an application's tables have been written.
 *
 * @param origin tells the application from one of the same name that has another log
 * @param position that of the last record that they show, or 0
 * @param logTime that record's
 */
public record Progress(String origin, long position, long logTime) {}
