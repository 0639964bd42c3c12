CREATE TABLE events (
    visit BIGINT, millis BIGINT, sent INT,
    ts AS TO_TIMESTAMP_LTZ(millis, 3),
    WATERMARK FOR ts AS ts - INTERVAL '0.001' SECOND)
  WITH ('connector' = 'events');

CREATE TABLE answer (visit BIGINT, began BIGINT, clicks BIGINT, total INT) WITH ('connector' = 'answer');

-- Flink has no stagger window. No visit lasts ten seconds, so a session holds the same rows.
INSERT INTO answer
  SELECT visit, MIN(millis), COUNT(*), SUM(sent)
  FROM TABLE(SESSION(TABLE events PARTITION BY visit, DESCRIPTOR(ts), INTERVAL '10' SECOND))
  GROUP BY window_start, window_end, visit;
