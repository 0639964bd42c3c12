-- What Lambdas did with the application's Kinesis stream: keep each point in DynamoDB, and tell Slack of jams.

CREATE SOURCE speeds (
    observed TIMESTAMP, id INTEGER, place VARCHAR,
    speed INTEGER, previous_speed INTEGER, average_2 INTEGER, average_10 INTEGER)
  WITH (stream = 'traffic-speeds');

CREATE TABLE points (
    observed TIMESTAMP, id INTEGER PRIMARY KEY, place VARCHAR,
    speed INTEGER, previous_speed INTEGER, average_2 INTEGER, average_10 INTEGER);

CREATE PUMP keep_points AS INSERT INTO points SELECT STREAM * FROM speeds;

CREATE SINK to_dynamodb FROM points
  WITH (connector = 'dynamodb', table = '${DYNAMODB_TABLE}', endpoint = '${DYNAMODB_URL}', region = '${AWS_REGION}',
        access_key_id = '${AWS_ACCESS_KEY_ID}', secret_access_key = '${AWS_SECRET_ACCESS_KEY}');

CREATE ALERT jams ON speeds PARTITION BY id
  WHEN speed < 40 FOR INTERVAL '2' MINUTE MESSAGE 'Jam at ' || COALESCE(place, 'point ' || id)
  RESOLVE WHEN speed > 50 MESSAGE COALESCE(place, 'Point ' || id) || ' is clear'
  EXPIRE AFTER INTERVAL '15' MINUTE;

CREATE SINK to_slack FROM jams WITH (connector = 'slack', url = '${SLACK_URL}');
