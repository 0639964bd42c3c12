/**
 * Turns AWS's definitions of an application into Pumphouse SQL.
 *
 * <p>Start with {@link pumphouse.definitions.Definitions}. The {@code document} package parses a file, {@code template}
 * evaluates the parts that are asked for, and this package finds the applications and writes their statements.
 */
package pumphouse.definitions;
