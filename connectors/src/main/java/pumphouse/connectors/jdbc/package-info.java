/** The sink {@code jdbc}, for PostgreSQL, MySQL and MariaDB. Start with {@link pumphouse.connectors.jdbc.TableWriter}. */
package pumphouse.connectors.jdbc;
