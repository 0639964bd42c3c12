package pumphouse.connectors;

import java.time.Duration;

/**
 * When a parcel is complete: as soon as it has that many rows, about that many bytes, or its first row has been in the log
 * for {@code linger}. With no linger it holds whatever is waiting.
 */
public record Batching(int rows, long bytes, Duration linger) {}
