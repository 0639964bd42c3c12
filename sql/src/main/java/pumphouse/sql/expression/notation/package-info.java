/**
 * The small languages that live inside SQL strings: patterns, formats, paths and the text of values.
 *
 * <p>The SQL compiler reads a constant with these classes to check it, and the engine reads it again to use it. All
 * report bad text with a {@link pumphouse.rows.RowException}, since a pattern may also come from a row.
 */
package pumphouse.sql.expression.notation;
