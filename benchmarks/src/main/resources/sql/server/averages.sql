-- For each reading, its sensor's average over the last ten seconds.
CREATE SOURCE readings (request INTEGER, sensor INTEGER, reading INTEGER);

CREATE STREAM results (request INTEGER, sensor INTEGER, average INTEGER);

CREATE PUMP follow AS INSERT INTO results
  SELECT STREAM request, sensor, AVG(reading) OVER (PARTITION BY sensor RANGE INTERVAL '10' SECOND PRECEDING)
  FROM readings;

CREATE SINK averages FROM results;
