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

CREATE FUNCTION in_new_york(latitude DOUBLE, longitude DOUBLE) RETURNS BOOLEAN CONTAINS SQL
  RETURN latitude BETWEEN 40.49 AND 40.92 AND longitude BETWEEN -74.27 AND -73.68;

CREATE STREAM rides (
    picked_up TIMESTAMP, fare DECIMAL(8,2),
    pickup_cell VARCHAR(9), pickup GEO_POINT, dropoff_cell VARCHAR(9), dropoff GEO_POINT);

CREATE PUMP locate_rides AS INSERT INTO rides
  SELECT STREAM pickup_datetime, fare_amount,
         GEOHASH_ENCODE(pickup_latitude, pickup_longitude, 9), GEO_POINT(pickup_latitude, pickup_longitude),
         GEOHASH_ENCODE(dropoff_latitude, dropoff_longitude, 9), GEO_POINT(dropoff_latitude, dropoff_longitude)
  FROM fares
  WHERE in_new_york(pickup_latitude, pickup_longitude) AND in_new_york(dropoff_latitude, dropoff_longitude);

CREATE SINK to_kafka FROM rides WITH (connector = 'kafka', brokers = '@BROKERS@', topic = 'rides');
