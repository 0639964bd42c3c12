-- Takes the readings from a Kafka topic, in place of the server's own stream.

CREATE OR REPLACE SOURCE readings (
    "timestamp" BIGINT NOT NULL,
    geohash VARCHAR(12) NOT NULL,
    sensorId VARCHAR,
    tempVal DOUBLE NOT NULL,
    tempUnit VARCHAR,
    seen AS TO_TIMESTAMP("timestamp"),
    celsius AS CASE WHEN LOWER(tempUnit) = 'f' THEN (tempVal - 32) * 5 / 9 ELSE tempVal END)
  WITH (connector = 'kafka', brokers = '${KAFKA_BROKERS}', topic = 'readings');
