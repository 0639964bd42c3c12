/**
 * What an application says, before any name is looked up: immutable records, each with its place in the text.
 *
 * <p>Start with {@link pumphouse.sql.syntax.Statement}. A {@link pumphouse.sql.syntax.Term} is an expression as it was
 * written; the planner turns it into a typed one.
 */
package pumphouse.sql.syntax;
