/** SQL text, places in it, and the errors that point at them. Start with {@link pumphouse.sql.text.SqlException}. */
package pumphouse.sql.text;
