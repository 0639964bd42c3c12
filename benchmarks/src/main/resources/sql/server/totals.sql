-- Counts each sensor's readings, and answers a reading whose request is -1 with the count so far.
CREATE SOURCE readings (request INTEGER, sensor INTEGER);

CREATE STREAM counted (request INTEGER, seen BIGINT);

CREATE PUMP count_readings AS INSERT INTO counted
  SELECT STREAM request, COUNT(*) OVER (PARTITION BY sensor ROWS UNBOUNDED PRECEDING) FROM readings;

CREATE STREAM answers (seen BIGINT);

CREATE PUMP answer AS INSERT INTO answers SELECT STREAM seen FROM counted WHERE request = -1;

CREATE SINK totals FROM answers;
