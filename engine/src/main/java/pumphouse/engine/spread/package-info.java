/**
 * Runs one application as many tasks, with the rows and the order of a {@link pumphouse.engine.Dataflow}.
 *
 * <p>Start with {@link pumphouse.engine.spread.Cut}, which divides the operators into stages. Tasks send one another
 * parcels of bytes. Every row in them has a <em>rank</em>, its place in the order of its whole stream, and every parcel
 * has a <em>frontier</em>, a {@link pumphouse.engine.spread.Cause} up to which its sender has sent everything. A task
 * merges rows by rank as far as the least frontier, so neither the number of tasks nor their pace changes a result.
 *
 * <p>Whoever hosts the tasks carries their parcels, in order between each pair, and snapshots them all at a moment when
 * none is on its way. That snapshot is the state after one prefix of the log, so reading may resume from any earlier
 * place: what the prefix covers is dropped.
 */
package pumphouse.engine.spread;
