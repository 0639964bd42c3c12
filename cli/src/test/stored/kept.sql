-- The application in the fixtures. It holds state of each kind when its data folder is copied.
CREATE SOURCE events (k VARCHAR, n INTEGER);
CREATE SOURCE timed (n INTEGER, seen TIMESTAMP) WITH (rowtime = 'seen', lateness = '1 minute', idle = '1 day');
CREATE SOURCE lines (line VARCHAR) WITH (connector = 'folder', path = 'inbox', format = 'text', settle = '0');
CREATE REFERENCE TABLE names (k VARCHAR, name VARCHAR);

CREATE STREAM tumbled (k VARCHAR, total INTEGER, kinds BIGINT, median DOUBLE);
CREATE PUMP tumbling AS INSERT INTO tumbled
  SELECT STREAM k, SUM(n), COUNT(DISTINCT n), APPROX_PERCENTILE(n, 0.5) FROM events
  GROUP BY k, STEP(ROWTIME BY INTERVAL '1' MINUTE);

CREATE STREAM windowed (kind VARCHAR, k VARCHAR, total INTEGER);
CREATE PUMP staggering AS INSERT INTO windowed
  SELECT STREAM 'stagger', k, SUM(n) FROM events WINDOWED BY STAGGER (PARTITION BY k RANGE INTERVAL '2' MINUTE);
CREATE PUMP hopping AS INSERT INTO windowed
  SELECT STREAM 'hop', k, SUM(n) FROM events
  WINDOWED BY HOP (PARTITION BY k RANGE INTERVAL '2' MINUTE EVERY INTERVAL '1' MINUTE);
CREATE PUMP sessions AS INSERT INTO windowed
  SELECT STREAM 'session', k, SUM(n) FROM events WINDOWED BY SESSION (PARTITION BY k GAP INTERVAL '3' MINUTE);

CREATE STREAM slid (name VARCHAR, total INTEGER, most INTEGER, previous INTEGER);
CREATE PUMP sliding AS INSERT INTO slid
  SELECT STREAM t.name, SUM(n) OVER recent, MAX(n) OVER recent, LAG(n) OVER recent
  FROM events AS e LEFT JOIN names AS t ON e.k = t.k
  WINDOW recent AS (PARTITION BY e.k RANGE INTERVAL '1' MINUTE PRECEDING);

CREATE STREAM joined (n INTEGER, earlier INTEGER);
CREATE PUMP joining AS INSERT INTO joined
  SELECT STREAM a.n, b.n FROM events AS a JOIN events OVER (RANGE INTERVAL '1' MINUTE PRECEDING) AS b
  ON a.k = b.k AND a.n > b.n;

CREATE STREAM ordered (n INTEGER, previous INTEGER);
CREATE PUMP ordering AS INSERT INTO ordered SELECT STREAM n, LAG(n) OVER (ROWS 1 PRECEDING) FROM timed;

CREATE STREAM heard (line VARCHAR);
CREATE PUMP hearing AS INSERT INTO heard SELECT STREAM line FROM lines;

CREATE ALERT large ON events PARTITION BY k WHEN n >= 10 MESSAGE k || ' is large';

CREATE TABLE latest (k VARCHAR PRIMARY KEY, n INTEGER);
CREATE PUMP keeping AS INSERT INTO latest SELECT STREAM k, n FROM events;
CREATE MATERIALIZED VIEW means AS SELECT k, COUNT(*) AS seen, AVG(CAST(n AS DOUBLE)) AS mean FROM events GROUP BY k;

CREATE SINK archive FROM events WITH (connector = 'file', path = 'outbox', buffer_interval = '5 minutes');
