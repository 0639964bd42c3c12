/**
 * SQL text to a checked, typed plan. Start with {@link pumphouse.sql.SqlCompiler}.
 *
 * <p>{@code parser} makes the tree of {@code syntax}; {@code planner} checks it and makes the nodes of {@code plan},
 * with the scalars of {@code expression}. Nothing here reads a file or a clock.
 */
package pumphouse.sql;
