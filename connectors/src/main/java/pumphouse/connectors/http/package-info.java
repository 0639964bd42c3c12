/**
 * The source {@code http} and the sink {@code webhook}, on the JDK's client.
 *
 * <p>{@link pumphouse.connectors.http.Endpoint} makes one exchange, bounded in time and size, for any connector that
 * speaks plain HTTP.
 */
package pumphouse.connectors.http;
