/**
 * Measures Pumphouse beside Flink SQL and hand-written loops, and checks that all give the same answer.
 *
 * <p>Start with {@link pumphouse.benchmarks.Benchmarks}, the command. It starts a {@link pumphouse.benchmarks.Trial} in a
 * JVM of its own for each contender.
 */
package pumphouse.benchmarks;
