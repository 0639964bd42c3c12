/**
 * Durable streams, and the small values and snapshots that are kept beside them. Start with {@link pumphouse.log.Log}.
 */
package pumphouse.log;
