-- Jams on Flanders' motorways, from the XML document that the road authority publishes every minute.

-- One row for each measuring point. Vehicle class 2 is cars.
CREATE SOURCE feed (
    id         INTEGER   PATH '@unieke_id',
    defect     INTEGER   PATH 'defect',
    up_to_date INTEGER   PATH 'actueel_publicatie',
    cars       INTEGER   PATH 'meetdata[@klasse_id="2"]/verkeersintensiteit',
    speed      INTEGER   PATH 'meetdata[@klasse_id="2"]/voertuigsnelheid_rekenkundig',
    published  TIMESTAMP PATH '/miv/tijd_publicatie')
  WITH (format = 'xml', row_path = '/miv/meetpunt', rowtime = 'published', lateness = '0 seconds');

CREATE REFERENCE TABLE places (id INTEGER, locatie VARCHAR) WITH (path = 'places.tsv');

-- Only working sensors that saw a car. From 251 up, a speed is a status code.
CREATE VIEW readings AS
  SELECT STREAM id, speed, published FROM feed
  WHERE defect = 0 AND up_to_date = 1 AND cars > 0 AND speed < 251;

CREATE VIEW trends AS
  SELECT STREAM id, published, speed,
         LAG(speed, 1, speed) OVER latest AS previous_speed,
         AVG(speed) OVER two_minutes      AS average_2,
         AVG(speed) OVER ten_minutes      AS average_10
  FROM readings
  WINDOW latest      AS (PARTITION BY id ROWS 1 PRECEDING),
         two_minutes AS (PARTITION BY id RANGE INTERVAL '2' MINUTE PRECEDING),
         ten_minutes AS (PARTITION BY id RANGE INTERVAL '10' MINUTE PRECEDING);

CREATE STREAM speeds (
    published TIMESTAMP, id INTEGER, place VARCHAR,
    speed INTEGER, previous_speed INTEGER, average_2 INTEGER, average_10 INTEGER);

CREATE PUMP name_places AS INSERT INTO speeds
  SELECT STREAM t.published, t.id, p.locatie, t.speed, t.previous_speed, t.average_2, t.average_10
  FROM trends AS t LEFT JOIN places AS p ON t.id = p.id;

-- The gap between 40 and 50 keeps a hovering speed from flapping. An empty road sends no readings, so its jam expires.
CREATE ALERT jams ON speeds PARTITION BY id
  WHEN speed < 40 FOR INTERVAL '2' MINUTE MESSAGE 'Jam at ' || COALESCE(place, 'point ' || id)
  RESOLVE WHEN speed > 50 MESSAGE COALESCE(place, 'Point ' || id) || ' is clear'
  EXPIRE AFTER INTERVAL '15' MINUTE;
