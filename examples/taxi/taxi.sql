-- Keeps the taxi rides that start and end inside New York, and gives both ends a geohash and a point for a map.

CREATE SOURCE fares (
    pickup_datetime   TIMESTAMP,
    pickup_latitude   DOUBLE,
    pickup_longitude  DOUBLE,
    dropoff_latitude  DOUBLE,
    dropoff_longitude DOUBLE,
    fare_amount       DOUBLE)
  WITH (connector = 'folder', path = 'incoming', format = 'csv', header = true);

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

CREATE TABLE recent_rides (
    picked_up TIMESTAMP, fare DECIMAL(8,2),
    pickup_cell VARCHAR(9), pickup GEO_POINT, dropoff_cell VARCHAR(9), dropoff GEO_POINT)
  WITH (retention = '1 day');

CREATE PUMP keep_rides AS INSERT INTO recent_rides SELECT STREAM * FROM rides;

CREATE MATERIALIZED VIEW pickups WITH (geohash = 'cell', time = 'bin') AS
  SELECT SUBSTRING(pickup_cell, 1, 7) AS cell, FLOOR(picked_up TO MINUTE) AS bin, COUNT(*) AS rides, AVG(fare) AS mean_fare
  FROM rides
  GROUP BY 1, 2;

-- For a notebook.
CREATE SINK batches FROM rides WITH (connector = 'file', path = 'rides', format = 'parquet', buffer_interval = '1 minute');
