/**
 * What the readers of all formats share: the bytes, the options, the threads, and the collecting of rows.
 *
 * <p>Start with {@link BlockReader}.
 */
package pumphouse.formats.input;
