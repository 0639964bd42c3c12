/**
 * The log on Apache Kafka. Start with {@link pumphouse.log.kafka.KafkaLog}; {@link pumphouse.log.kafka.Transactor} is where
 * servers that share a log agree.
 */
package pumphouse.log.kafka;
