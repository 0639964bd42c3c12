CREATE TABLE events (
    paid BOOLEAN, order_id BIGINT, millis BIGINT, cents INT,
    ts AS TO_TIMESTAMP_LTZ(millis, 3),
    WATERMARK FOR ts AS ts - INTERVAL '0.001' SECOND)
  WITH ('connector' = 'events');

CREATE VIEW orders AS SELECT * FROM events WHERE NOT paid;

CREATE VIEW payments AS SELECT * FROM events WHERE paid;

CREATE TABLE answer (order_id BIGINT, waited BIGINT, owed INT) WITH ('connector' = 'answer');

INSERT INTO answer
  SELECT o.order_id, p.millis - o.millis, o.cents - p.cents
  FROM payments AS p
  JOIN orders AS o ON p.order_id = o.order_id AND o.ts BETWEEN p.ts - INTERVAL '10' SECOND AND p.ts;
