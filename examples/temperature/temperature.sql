-- Keeps sensors' temperatures by place and minute, for history and snapshot at any coarser scale.

CREATE SOURCE readings (
    "timestamp" BIGINT NOT NULL,
    geohash VARCHAR(12) NOT NULL,
    sensorId VARCHAR,
    tempVal DOUBLE NOT NULL,
    tempUnit VARCHAR,
    seen AS TO_TIMESTAMP("timestamp"),
    celsius AS CASE WHEN LOWER(tempUnit) = 'f' THEN (tempVal - 32) * 5 / 9 ELSE tempVal END);

-- A cell of 7 characters is about 150 metres across. A reading lands in its minute however late it comes.
CREATE MATERIALIZED VIEW temperature WITH (geohash = 'cell', time = 'bin') AS
  SELECT SUBSTRING(geohash, 1, 7) AS cell, FLOOR(seen TO MINUTE) AS bin,
         COUNT(*) AS readings, AVG(celsius) AS mean, MIN(celsius) AS lowest, MAX(celsius) AS highest
  FROM readings
  GROUP BY 1, 2;
