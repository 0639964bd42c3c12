/**
 * Text to a syntax tree, by the grammar in {@code Sql.g4}. Start with {@link pumphouse.sql.parser.StatementParser}.
 *
 * <p>Nothing of ANTLR leaves this package: neither its trees nor its messages.
 */
package pumphouse.sql.parser;
