-- Each sensor's readings in each half hour.
CREATE SOURCE events (sensor INTEGER, millis BIGINT, reading INTEGER)
  WITH (format = 'json', rowtime = 'millis', rowtime_unit = 'ms', lateness = '0 seconds');

CREATE STREAM answer (opened TIMESTAMP, sensor INTEGER, readings BIGINT, total INTEGER, highest INTEGER);

CREATE PUMP summarize AS INSERT INTO answer
  SELECT STREAM STEP(e.ROWTIME BY INTERVAL '30' MINUTE), sensor, COUNT(*), SUM(reading), MAX(reading)
  FROM events AS e
  GROUP BY STEP(e.ROWTIME BY INTERVAL '30' MINUTE), sensor;
