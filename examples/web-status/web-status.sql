-- Counts each HTTP status for each 5 minutes of an Apache access log, and raises an alert when many requests fail.

CREATE SOURCE access_log (
    line VARCHAR,
    requested AS CHAR_TO_TIMESTAMP('dd/MMM/yyyy:HH:mm:ss Z', SUBSTRING(line FROM POSITION('[' IN line) + 1 FOR 26)))
  WITH (format = 'text', rowtime = 'requested');

CREATE STREAM requests (status INTEGER NOT NULL);

-- The status follows the quoted request, which may hold escaped quotes.
CREATE PUMP parse_lines AS INSERT INTO requests
  SELECT STREAM CAST(parsed.fields.COLUMN1 AS INTEGER)
  FROM (SELECT STREAM REGEX_LOG_PARSE(line, '^[^"]*"(?:[^"\\]++|\\.)*+" (\d{3})') AS fields FROM access_log) AS parsed;

CREATE STREAM status_counts (bin TIMESTAMP, status INTEGER, hits BIGINT);

CREATE PUMP count_statuses AS INSERT INTO status_counts
  SELECT STREAM STEP(r.ROWTIME BY INTERVAL '5' MINUTE), status, COUNT(*)
  FROM requests AS r
  GROUP BY STEP(r.ROWTIME BY INTERVAL '5' MINUTE), status;

CREATE STREAM health (bin TIMESTAMP, hits BIGINT, bad BIGINT);

CREATE PUMP count_bad AS INSERT INTO health
  SELECT STREAM STEP(r.ROWTIME BY INTERVAL '5' MINUTE), COUNT(*), COUNT(*) FILTER (WHERE status >= 400)
  FROM requests AS r
  GROUP BY STEP(r.ROWTIME BY INTERVAL '5' MINUTE);

CREATE ALERT bad_requests ON health
  WHEN bad >= 10 AND bad * 4 > hits MESSAGE bad || ' of ' || hits || ' requests failed'
  EXPIRE AFTER INTERVAL '15' MINUTE;
