/**
 * Runs connectors against the log. A {@link pumphouse.runtime.connect.SourceDriver} only writes it, and a
 * {@link pumphouse.runtime.connect.SinkDriver} only reads it, so neither can hold an application up. Each commits its
 * cursor expecting the one that it last saw, which shuts out a driver that has been replaced.
 */
package pumphouse.runtime.connect;
