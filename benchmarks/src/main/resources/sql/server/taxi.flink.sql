-- The clients' batches and buffers are as large as those of Pumphouse.

CREATE TABLE fares (
    `key`             BIGINT,
    fare_amount       DOUBLE,
    pickup_datetime   TIMESTAMP(3),
    pickup_longitude  DOUBLE,
    pickup_latitude   DOUBLE,
    dropoff_longitude DOUBLE,
    dropoff_latitude  DOUBLE,
    passenger_count   INTEGER)
  WITH ('connector' = 'kafka', 'properties.bootstrap.servers' = '@BROKERS@', 'topic' = 'fares', 'format' = '@FORMAT@',
        'scan.startup.mode' = 'earliest-offset',
        'properties.isolation.level' = 'read_committed',
        'properties.max.poll.records' = '20000',
        'properties.receive.buffer.bytes' = '-1');

CREATE TABLE rides (
    picked_up TIMESTAMP(3), fare DECIMAL(8,2),
    pickup_cell STRING, pickup ROW<lat DOUBLE, lon DOUBLE>, dropoff_cell STRING, dropoff ROW<lat DOUBLE, lon DOUBLE>)
  WITH ('connector' = 'kafka', 'properties.bootstrap.servers' = '@BROKERS@', 'topic' = 'rides', 'format' = 'json',
        'json.encode.decimal-as-plain-number' = 'true',
        'sink.delivery-guarantee' = 'exactly-once',
        'sink.transactional-id-prefix' = 'taxi',
        'sink.transaction-naming-strategy' = 'POOLING',
        'properties.transaction.timeout.ms' = '600000',
        'properties.batch.size' = '1048576',
        'properties.linger.ms' = '500',
        'properties.buffer.memory' = '67108864',
        'properties.send.buffer.bytes' = '-1');

CREATE TEMPORARY FUNCTION geohash AS 'pumphouse.benchmarks.flink.GeohashFunction';

INSERT INTO rides
  SELECT pickup_datetime, CAST(fare_amount AS DECIMAL(8,2)),
         geohash(pickup_latitude, pickup_longitude, 9), ROW(pickup_latitude, pickup_longitude),
         geohash(dropoff_latitude, dropoff_longitude, 9), ROW(dropoff_latitude, dropoff_longitude)
  FROM fares
  WHERE pickup_latitude BETWEEN 40.49e0 AND 40.92e0 AND pickup_longitude BETWEEN -74.27e0 AND -73.68e0
    AND dropoff_latitude BETWEEN 40.49e0 AND 40.92e0 AND dropoff_longitude BETWEEN -74.27e0 AND -73.68e0;
