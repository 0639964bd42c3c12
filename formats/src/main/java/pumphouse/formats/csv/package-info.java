/**
 * CSV, TSV and lines of text.
 *
 * <p>{@link HeaderSearch} works out how a file is laid out, and {@link CsvDecoder} reads its body. Rows are split here
 * rather than by a library because the split must work on any block of bytes, tell where each row lies, and go on after
 * a quote that is never closed.
 */
package pumphouse.formats.csv;
