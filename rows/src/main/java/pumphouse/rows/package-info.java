/**
 * Types, schemas and column batches: the vocabulary of every other module.
 *
 * <p>Start with {@link pumphouse.rows.TypeKind}, which says how each SQL value is stored, then
 * {@link pumphouse.rows.Batch}.
 */
package pumphouse.rows;
