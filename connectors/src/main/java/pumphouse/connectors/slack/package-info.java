/** The sink {@code slack}, which posts to an incoming webhook. Start with {@link pumphouse.connectors.slack.SlackConnector}. */
package pumphouse.connectors.slack;
