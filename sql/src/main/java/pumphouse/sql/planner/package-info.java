/**
 * Checks a syntax tree and lowers it to plan nodes.
 *
 * <p>Start with {@link pumphouse.sql.planner.ApplicationPlanner}, then {@code SelectPlanner}. A query is built on a
 * {@code Pipeline}, whose steps only add columns, so that an expression stays valid from clause to clause. {@code
 * Binder} types the expressions, and sets aside in {@code Deferrals} those that need a node of their own. {@code
 * Guesses} lets the SQL choose the types of discovered columns. {@link pumphouse.sql.pruning} finally removes whatever
 * nothing reads.
 */
package pumphouse.sql.planner;
