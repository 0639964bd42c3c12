package pumphouse.runtime.connect;

import pumphouse.connectors.StartPoint;

/**
 * Where a deploy or a seek has told a source to begin. The source may get there much later, once it runs and its system
 * answers, and then goes on from its own position.
 *
 * @param identity tells which records it is meant for: see {@link SourceDriver#identity}
 * @param given the log's time when it was given, which is what {@code latest} means. It tells one outset from the next
 */
public record Outset(String identity, StartPoint start, long given) {}
