/**
 * What an operator is, and the operators that only move rows about.
 *
 * <p>Start with {@link pumphouse.engine.operator.Slice}, which explains why batching changes no result, then
 * {@link pumphouse.engine.operator.Operator}.
 */
package pumphouse.engine.operator;
