/**
 * Runs applications over the log, for as long as they are deployed. Start with
 * {@link pumphouse.runtime.server.Applications}; {@link pumphouse.runtime.server.Runner} is where exactly-once lives.
 */
package pumphouse.runtime.server;
