/**
 * Removes from a planned query whatever nothing reads, and merges its projections.
 *
 * <p>Start with {@link pumphouse.sql.pruning.Pruner}. It works on plan nodes alone, and knows no names or syntax.
 */
package pumphouse.sql.pruning;
