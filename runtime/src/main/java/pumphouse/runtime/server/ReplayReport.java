package pumphouse.runtime.server;

import java.util.Map;

/** How many rows of {@code error_stream} were put back, and why each of the others could not be, by sequence number. */
public record ReplayReport(int replayed, Map<String, String> skipped) {}
