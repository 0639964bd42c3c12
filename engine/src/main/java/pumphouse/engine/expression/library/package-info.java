/**
 * What each SQL operation computes, as plain Java methods that generated code calls.
 *
 * <p>Start with {@link pumphouse.engine.expression.library.Library}, which says how a method is found. A method never
 * sees NULL, and fails its row by throwing a {@link pumphouse.rows.RowException} that names the value.
 */
package pumphouse.engine.expression.library;
