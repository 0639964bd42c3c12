-- The speed of cars at each working sensor: now, before, and on average over 2, 5 and 10 minutes.
CREATE SOURCE events (
    unieke_id                            INTEGER,
    tijd_waarneming                      BIGINT,
    defect                               INTEGER,
    verkeersintensiteit_klasse2          INTEGER,
    voertuigsnelheid_rekenkundig_klasse2 INTEGER)
  WITH (format = 'json', rowtime = 'tijd_waarneming', rowtime_unit = 's', lateness = '0 seconds');

CREATE REFERENCE TABLE places (id INTEGER, place VARCHAR(64)) WITH (path = 'places.csv');

CREATE STREAM speeds (
    id INTEGER, seen BIGINT, speed INTEGER, previous INTEGER, mean_2 INTEGER, mean_5 INTEGER, mean_10 INTEGER);

CREATE PUMP average AS INSERT INTO speeds
  SELECT STREAM id, seen, speed, LAG(speed, 1, speed) OVER latest,
                AVG(speed) OVER minutes_2, AVG(speed) OVER minutes_5, AVG(speed) OVER minutes_10
  FROM (SELECT STREAM unieke_id AS id, tijd_waarneming AS seen, voertuigsnelheid_rekenkundig_klasse2 AS speed
        FROM events WHERE defect = 0 AND verkeersintensiteit_klasse2 > 0)
  WINDOW latest     AS (PARTITION BY id ROWS 1 PRECEDING),
         minutes_2  AS (PARTITION BY id RANGE INTERVAL '2' MINUTE PRECEDING),
         minutes_5  AS (PARTITION BY id RANGE INTERVAL '5' MINUTE PRECEDING),
         minutes_10 AS (PARTITION BY id RANGE INTERVAL '10' MINUTE PRECEDING);

CREATE STREAM answer (
    id INTEGER, seen BIGINT, speed INTEGER, previous INTEGER, mean_2 INTEGER, mean_5 INTEGER, mean_10 INTEGER,
    place VARCHAR(64));

CREATE PUMP locate AS INSERT INTO answer
  SELECT STREAM s.id, s.seen, s.speed, s.previous, s.mean_2, s.mean_5, s.mean_10, p.place
  FROM speeds AS s LEFT JOIN places AS p ON s.id = p.id;
