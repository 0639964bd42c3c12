-- The pipeline of examples/taxi, between two topics.

CREATE SOURCE fares (
    "key"             BIGINT,
    fare_amount       DOUBLE,
    pickup_datetime   TIMESTAMP,
    pickup_longitude  DOUBLE,
    pickup_latitude   DOUBLE,
    dropoff_longitude DOUBLE,
    dropoff_latitude  DOUBLE,
    passenger_count   INTEGER)
  WITH (connector = 'kafka', brokers = '@BROKERS@', topic = 'fares', format = '@FORMAT@');

@RIDES@

CREATE SINK to_kafka FROM rides WITH (connector = 'kafka', brokers = '@BROKERS@', topic = 'rides');
