/** The source and the sink {@code kafka}, on Apache Kafka's own client. */
package pumphouse.connectors.kafka;
