/** The sink {@code dynamodb}: rows as the items of a table. */
package pumphouse.connectors.dynamodb;
