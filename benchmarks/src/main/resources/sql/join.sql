-- Each payment with its order, if that was placed in the ten seconds before.
CREATE SOURCE events (paid BOOLEAN, order_id BIGINT, millis BIGINT, cents INTEGER)
  WITH (format = 'json', rowtime = 'millis', rowtime_unit = 'ms', lateness = '0 seconds');

CREATE STREAM orders (order_id BIGINT, millis BIGINT, cents INTEGER);
CREATE PUMP take_orders AS INSERT INTO orders SELECT STREAM order_id, millis, cents FROM events WHERE NOT paid;

CREATE STREAM payments (order_id BIGINT, millis BIGINT, cents INTEGER);
CREATE PUMP take_payments AS INSERT INTO payments SELECT STREAM order_id, millis, cents FROM events WHERE paid;

CREATE STREAM answer (order_id BIGINT, waited BIGINT, owed INTEGER);

CREATE PUMP settle AS INSERT INTO answer
  SELECT STREAM o.order_id, p.millis - o.millis, o.cents - p.cents
  FROM payments AS p
  JOIN orders OVER (RANGE INTERVAL '10' SECOND PRECEDING) AS o ON p.order_id = o.order_id;
