/**
 * Bytes to batches and back, and schema discovery.
 *
 * <p>Start with {@link InputReader}, which reads a file or a pipe, and {@link RowWriter}, which prints rows. Other
 * modules use this package alone: those below it are its workings.
 */
package pumphouse.formats;
