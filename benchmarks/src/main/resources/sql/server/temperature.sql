-- Temperatures by place and minute.
CREATE SOURCE sensors (geohash VARCHAR(12), millis BIGINT, celsius DOUBLE);

CREATE MATERIALIZED VIEW temperature WITH (geohash = 'cell', time = 'bin') AS
  SELECT SUBSTRING(geohash, 1, 7) AS cell, FLOOR(TO_TIMESTAMP(millis) TO MINUTE) AS bin,
         COUNT(*) AS readings, AVG(celsius) AS mean, MIN(celsius) AS lowest, MAX(celsius) AS highest
  FROM sensors GROUP BY 1, 2;
