/** Both ends of a job on Kafka. Records have the layout of {@link pumphouse.log.kafka.KafkaRecords}. */
package pumphouse.flink.kafka;
