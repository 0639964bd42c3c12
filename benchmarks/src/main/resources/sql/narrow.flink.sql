CREATE TABLE events (
    sensor INT, millis BIGINT, reading INT,
    ts AS TO_TIMESTAMP_LTZ(millis, 3),
    WATERMARK FOR ts AS ts - INTERVAL '0.001' SECOND)
  WITH ('connector' = 'events');

CREATE TABLE answer (opened TIMESTAMP(3), sensor INT, readings BIGINT, total INT, highest INT)
  WITH ('connector' = 'answer');

INSERT INTO answer
  SELECT window_start, sensor, COUNT(*), SUM(reading), MAX(reading)
  FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '30' MINUTE))
  GROUP BY window_start, window_end, sensor;
