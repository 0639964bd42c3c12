-- Jams on Flanders' motorways, from the XML document that the road authority publishes every minute.

-- One row for each measuring point. Vehicle class 2 is cars.
CREATE SOURCE feed (
    id         INTEGER   PATH '@unieke_id',
    defect     INTEGER   PATH 'defect',
    up_to_date INTEGER   PATH 'actueel_publicatie',
    cars       INTEGER   PATH 'meetdata[@klasse_id="2"]/verkeersintensiteit',
    speed      INTEGER   PATH 'meetdata[@klasse_id="2"]/voertuigsnelheid_rekenkundig',
    published  TIMESTAMP PATH '/miv/tijd_publicatie')
  WITH (connector = 'http', url = '${FEED_URL}', every = '${FEED_EVERY}', idle = '3 minutes',
        format = 'xml', row_path = '/miv/meetpunt', rowtime = 'published', lateness = '0 seconds');

CREATE SINK archive FROM feed WITH (connector = 'file', path = 'archive', format = 'parquet', raw = true);

CREATE REFERENCE TABLE places (id INTEGER, locatie VARCHAR, latitude DOUBLE, longitude DOUBLE)
  WITH (path = 'places.tsv');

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

-- Each point as it is now, for the map and for a lookup by id.
CREATE TABLE situation (
    id INTEGER PRIMARY KEY, place VARCHAR, latitude DOUBLE, longitude DOUBLE, published TIMESTAMP,
    speed INTEGER, previous_speed INTEGER, average_2 INTEGER, average_10 INTEGER);

CREATE PUMP keep_situation AS INSERT INTO situation
  SELECT STREAM s.id, s.place, p.latitude, p.longitude, s.published, s.speed, s.previous_speed, s.average_2, s.average_10
  FROM speeds AS s LEFT JOIN places AS p ON s.id = p.id;

CREATE MATERIALIZED VIEW traffic_by_minute WITH (retention = '30 days') AS
  SELECT FLOOR(published TO MINUTE) AS bin, AVG(CAST(speed AS DOUBLE)) AS mean_speed,
         100e0 * COUNT(*) FILTER (WHERE speed < 40) / COUNT(*) AS percent_slow
  FROM readings
  GROUP BY 1;

-- The gap between 40 and 50 keeps a hovering speed from flapping. An empty road sends no readings, so its jam expires.
CREATE ALERT jams ON speeds PARTITION BY id
  WHEN speed < 40 FOR INTERVAL '2' MINUTE MESSAGE 'Jam at ' || COALESCE(place, 'point ' || id)
  RESOLVE WHEN speed > 50 MESSAGE COALESCE(place, 'Point ' || id) || ' is clear'
  EXPIRE AFTER INTERVAL '15' MINUTE;

CREATE SINK to_slack FROM jams WITH (connector = 'slack', url = '${SLACK_URL}');
