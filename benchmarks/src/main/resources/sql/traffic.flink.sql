CREATE TABLE events (
    unieke_id                            INT,
    tijd_waarneming                      BIGINT,
    defect                               INT,
    verkeersintensiteit_klasse2          INT,
    voertuigsnelheid_rekenkundig_klasse2 INT,
    ts AS TO_TIMESTAMP_LTZ(tijd_waarneming, 0),
    WATERMARK FOR ts AS ts - INTERVAL '0.001' SECOND)
  WITH ('connector' = 'events');

CREATE TABLE places (id INT, place STRING) WITH ('connector' = 'places');

CREATE TABLE answer (
    id INT, seen BIGINT, speed INT, previous INT, mean_2 INT, mean_5 INT, mean_10 INT, place STRING)
  WITH ('connector' = 'answer');

CREATE VIEW cars AS
  SELECT ts, unieke_id AS id, tijd_waarneming AS seen, voertuigsnelheid_rekenkundig_klasse2 AS speed
  FROM events WHERE defect = 0 AND verkeersintensiteit_klasse2 > 0;

-- Flink allows one window in a query, so there is a query for each.
CREATE VIEW with_previous AS
  SELECT *, COALESCE(LAG(speed) OVER (PARTITION BY id ORDER BY ts), speed) AS previous FROM cars;

CREATE VIEW with_2 AS
  SELECT *, AVG(speed) OVER (PARTITION BY id ORDER BY ts RANGE INTERVAL '2' MINUTE PRECEDING) AS mean_2
  FROM with_previous;

CREATE VIEW with_5 AS
  SELECT *, AVG(speed) OVER (PARTITION BY id ORDER BY ts RANGE INTERVAL '5' MINUTE PRECEDING) AS mean_5
  FROM with_2;

CREATE VIEW with_10 AS
  SELECT *, AVG(speed) OVER (PARTITION BY id ORDER BY ts RANGE INTERVAL '10' MINUTE PRECEDING) AS mean_10
  FROM with_5;

INSERT INTO answer
  SELECT s.id, s.seen, s.speed, s.previous, s.mean_2, s.mean_5, s.mean_10, p.place
  FROM (SELECT *, PROCTIME() AS asked FROM with_10) AS s
  LEFT JOIN places FOR SYSTEM_TIME AS OF s.asked AS p ON s.id = p.id;
