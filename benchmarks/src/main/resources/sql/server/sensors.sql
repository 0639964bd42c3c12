-- For each sensor, its readings so far.
CREATE SOURCE readings (request INTEGER, sensor INTEGER, reading INTEGER);

CREATE MATERIALIZED VIEW totals AS
  SELECT sensor, COUNT(*) AS records, SUM(reading) AS total, MAX(request) AS last_request
  FROM readings GROUP BY sensor;
