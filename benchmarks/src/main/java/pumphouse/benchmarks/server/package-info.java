/**
 * Measures the server as a process of its own, from outside: how fast it takes records in, how soon a result follows, how
 * long a restart takes, and whether it stays level.
 *
 * <p>Start with {@link pumphouse.benchmarks.server.Latency}. Every server here listens on the loopback address only.
 */
package pumphouse.benchmarks.server;
