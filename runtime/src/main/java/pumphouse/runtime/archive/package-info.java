/**
 * Takes raw archives through an application, for {@code run} and for a deploy's backfill.
 *
 * <p>Start with {@link pumphouse.runtime.archive.ArchiveReplay}.
 */
package pumphouse.runtime.archive;
