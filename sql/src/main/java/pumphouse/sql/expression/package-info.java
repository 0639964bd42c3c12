/**
 * Typed scalar expressions, and the rules that give them their types.
 *
 * <p>Start with {@link pumphouse.sql.expression.Expression}. {@link pumphouse.sql.expression.Expressions} builds
 * operators, {@link pumphouse.sql.expression.Casts} conversions, {@link pumphouse.sql.expression.TimeExpressions} and
 * {@link pumphouse.sql.expression.TextExpressions} the forms with a syntax of their own,
 * {@link pumphouse.sql.expression.Functions} calls by name and {@link pumphouse.sql.expression.LogParsers} the calls that
 * give a record. None knows a place in the text: each throws an {@link pumphouse.sql.expression.ExpressionException},
 * to which the caller adds one.
 */
package pumphouse.sql.expression;
