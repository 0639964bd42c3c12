-- Each visit, in a window that opens with its first click.
CREATE SOURCE events (visit BIGINT, millis BIGINT, sent INTEGER)
  WITH (format = 'json', rowtime = 'millis', rowtime_unit = 'ms', lateness = '0 seconds');

CREATE STREAM answer (visit BIGINT, began BIGINT, clicks BIGINT, total INTEGER);

CREATE PUMP summarize AS INSERT INTO answer
  SELECT STREAM visit, MIN(millis), COUNT(*), SUM(sent)
  FROM events
  WINDOWED BY STAGGER (PARTITION BY visit RANGE INTERVAL '10' SECOND);
