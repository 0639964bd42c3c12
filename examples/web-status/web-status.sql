-- Counts each HTTP status for each 5 minutes of an Apache access log, and raises alerts when bad requests jump.

CREATE SOURCE access_log (
    line VARCHAR,
    requested AS CHAR_TO_TIMESTAMP('dd/MMM/yyyy:HH:mm:ss Z', SUBSTRING(line FROM POSITION('[' IN line) + 1 FOR 26)))
  WITH (connector = 'folder', path = 'logs', format = 'text', rowtime = 'requested');

CREATE STREAM requests (requested TIMESTAMP, status INTEGER NOT NULL);

-- The status follows the quoted request, which may hold escaped quotes.
CREATE PUMP parse_lines AS INSERT INTO requests
  SELECT STREAM parsed.requested, CAST(parsed.fields.COLUMN1 AS INTEGER)
  FROM (SELECT STREAM requested, REGEX_LOG_PARSE(line, '^[^"]*"(?:[^"\\]++|\\.)*+" (\d{3})') AS fields
        FROM access_log) AS parsed;

-- A view has no window to close, so a line is counted in its own 5 minutes however late it comes.
CREATE MATERIALIZED VIEW status_counts AS
  SELECT STEP(requested BY INTERVAL '5' MINUTE) AS bin, status, COUNT(*) AS hits
  FROM requests
  GROUP BY 1, 2;

CREATE STREAM health (bin TIMESTAMP, hits BIGINT, bad BIGINT);

CREATE PUMP count_bad AS INSERT INTO health
  SELECT STREAM STEP(r.ROWTIME BY INTERVAL '5' MINUTE), COUNT(*), COUNT(*) FILTER (WHERE status >= 400)
  FROM requests AS r
  GROUP BY STEP(r.ROWTIME BY INTERVAL '5' MINUTE);

CREATE ALERT bad_requests ON health
  WHEN bad >= 10 AND bad * 4 > hits MESSAGE bad || ' of ' || hits || ' requests failed'
  EXPIRE AFTER INTERVAL '15' MINUTE;

-- The forest scores nothing until it has seen a whole sample, which at 32 takes under three hours.
CREATE STREAM scores (bin TIMESTAMP, hits BIGINT, bad BIGINT, score DOUBLE);

CREATE PUMP score_health AS INSERT INTO scores
  SELECT STREAM bin, hits, bad, anomaly_score
  FROM TABLE(RANDOM_CUT_FOREST(CURSOR(SELECT STREAM bin, hits, bad FROM health), 100, 32, 10000, 1));

CREATE ALERT unusual_requests ON scores
  WHEN score > 2 MESSAGE bad || ' of ' || hits || ' requests failed, which is unusual for this site'
  EXPIRE AFTER INTERVAL '15' MINUTE;

CREATE TABLE health_history (bin TIMESTAMP PRIMARY KEY, hits BIGINT, bad BIGINT, score DOUBLE);

CREATE PUMP keep_health AS INSERT INTO health_history SELECT STREAM * FROM scores;
