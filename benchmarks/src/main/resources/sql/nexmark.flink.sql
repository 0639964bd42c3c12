-- Nexmark. Each query runs by itself, after these declarations. Where ANSWER has a key, its last rows count.
CREATE TABLE events (
    kind INT, millis BIGINT, extra STRING,
    id BIGINT, name STRING, email STRING, card STRING, city STRING, state STRING,
    item STRING, description STRING, opening BIGINT, reserve BIGINT, expires BIGINT, seller BIGINT, category BIGINT,
    auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING,
    ts AS TO_TIMESTAMP_LTZ(millis, 3),
    WATERMARK FOR ts AS ts - INTERVAL '4' SECOND)
  WITH ('connector' = 'events');

CREATE VIEW people AS SELECT id, name, email, card, city, state, millis, extra, ts FROM events WHERE kind = 0;

CREATE VIEW auctions AS
  SELECT id, item, description, opening, reserve, millis, expires, seller, category, extra, ts FROM events WHERE kind = 1;

CREATE VIEW bids AS SELECT auction, bidder, price, channel, url, millis, extra, ts FROM events WHERE kind = 2;

-- q0 Every bid
CREATE TABLE answer (auction BIGINT, bidder BIGINT, price BIGINT, millis BIGINT, extra STRING)
  WITH ('connector' = 'answer');
INSERT INTO answer SELECT auction, bidder, price, millis, extra FROM bids;

-- q1 Bids in euros
CREATE TABLE answer (auction BIGINT, bidder BIGINT, euros DECIMAL(18, 3), millis BIGINT, extra STRING)
  WITH ('connector' = 'answer');
INSERT INTO answer SELECT auction, bidder, price * 0.908, millis, extra FROM bids;

-- q2 Bids on some auctions
CREATE TABLE answer (auction BIGINT, price BIGINT) WITH ('connector' = 'answer');
INSERT INTO answer SELECT auction, price FROM bids WHERE MOD(auction, 123) = 0;

-- q3 Sellers in three states
CREATE TABLE answer (name STRING, city STRING, state STRING, auction BIGINT) WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT p.name, p.city, p.state, a.id FROM auctions AS a JOIN people AS p ON a.seller = p.id
  WHERE a.category = 10 AND p.state IN ('OR', 'ID', 'CA');

-- q4 Mean top bid by category
SET 'table.exec.mini-batch.enabled' = 'true';
CREATE TABLE answer (category BIGINT PRIMARY KEY NOT ENFORCED, mean BIGINT) WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT category, AVG(price) FROM (
    SELECT a.category, MAX(b.price) AS price
    FROM auctions AS a JOIN bids AS b ON a.id = b.auction AND b.millis BETWEEN a.millis AND a.expires
    GROUP BY a.id, a.category)
  GROUP BY category;

-- q5 Busiest auctions
CREATE TABLE answer (auction BIGINT, bids BIGINT) WITH ('connector' = 'answer');
CREATE VIEW counts AS
  SELECT window_start, window_end, auction, COUNT(*) AS bids
  FROM TABLE(HOP(TABLE bids, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '10' SECOND))
  GROUP BY window_start, window_end, auction;
INSERT INTO answer
  SELECT c.auction, c.bids FROM counts AS c
  JOIN (SELECT window_start, window_end, MAX(bids) AS bids FROM counts GROUP BY window_start, window_end) AS most
    ON c.window_start = most.window_start AND c.window_end = most.window_end AND c.bids >= most.bids;

-- q7 Highest bids
CREATE TABLE answer (auction BIGINT, price BIGINT, bidder BIGINT, millis BIGINT, extra STRING)
  WITH ('connector' = 'answer');
CREATE VIEW windowed AS
  SELECT * FROM TABLE(TUMBLE(
    (SELECT auction, price, bidder, millis, extra, ts FROM bids), DESCRIPTOR(ts), INTERVAL '10' SECOND));
INSERT INTO answer
  SELECT b.auction, b.price, b.bidder, b.millis, b.extra FROM windowed AS b
  JOIN (SELECT window_start, window_end, MAX(price) AS price FROM windowed GROUP BY window_start, window_end) AS highest
    ON b.window_start = highest.window_start AND b.window_end = highest.window_end AND b.price >= highest.price;

-- q8 New people who sell
CREATE TABLE answer (id BIGINT, name STRING, opened TIMESTAMP(3)) WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT p.id, p.name, p.window_start
  FROM (SELECT window_start, window_end, id, name FROM TABLE(TUMBLE(TABLE people, DESCRIPTOR(ts), INTERVAL '10' SECOND))
        GROUP BY window_start, window_end, id, name) AS p
  JOIN (SELECT window_start, window_end, seller FROM TABLE(TUMBLE(TABLE auctions, DESCRIPTOR(ts), INTERVAL '10' SECOND))
        GROUP BY window_start, window_end, seller) AS a
    ON p.id = a.seller AND p.window_start = a.window_start AND p.window_end = a.window_end;

-- q9 Winning bids
CREATE TABLE answer (
    id BIGINT PRIMARY KEY NOT ENFORCED, item STRING, description STRING, opening BIGINT, reserve BIGINT, millis BIGINT,
    expires BIGINT, seller BIGINT, category BIGINT, extra STRING,
    bidder BIGINT, price BIGINT, bid_millis BIGINT, bid_extra STRING)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT id, item, description, opening, reserve, millis, expires, seller, category, extra,
         bidder, price, bid_millis, bid_extra
  FROM (SELECT a.*, b.bidder, b.price, b.millis AS bid_millis, b.extra AS bid_extra,
               ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.price DESC, b.millis) AS place
        FROM auctions AS a JOIN bids AS b ON a.id = b.auction AND b.millis BETWEEN a.millis AND a.expires)
  WHERE place <= 1;

-- q10 Bids with folder names
CREATE TABLE answer (
    auction BIGINT, bidder BIGINT, price BIGINT, millis BIGINT, extra STRING, folder STRING, subfolder STRING)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT auction, bidder, price, millis, extra, DATE_FORMAT(ts, 'yyyy-MM-dd'), DATE_FORMAT(ts, 'HH:mm') FROM bids;

-- q11 Sessions
CREATE TABLE answer (bidder BIGINT, bids BIGINT, opened TIMESTAMP(3), closed TIMESTAMP(3)) WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT bidder, COUNT(*), SESSION_START(ts, INTERVAL '10' SECOND), SESSION_END(ts, INTERVAL '10' SECOND)
  FROM bids GROUP BY bidder, SESSION(ts, INTERVAL '10' SECOND);

-- q13 Look-up in a file
CREATE TABLE places (id INT, place STRING) WITH ('connector' = 'places');
CREATE TABLE answer (auction BIGINT, bidder BIGINT, price BIGINT, millis BIGINT, place STRING)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT b.auction, b.bidder, b.price, b.millis, p.place
  FROM (SELECT *, CAST(MOD(auction, 4800) AS INT) AS sought, PROCTIME() AS asked FROM bids) AS b
  JOIN places FOR SYSTEM_TIME AS OF b.asked AS p ON b.sought = p.id;

-- q14 Calculations
CREATE TABLE answer (
    auction BIGINT, bidder BIGINT, euros DECIMAL(18, 3), shift STRING, millis BIGINT, extra STRING, letters INT)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT auction, bidder, price * 0.908,
         CASE WHEN HOUR(ts) BETWEEN 8 AND 18 THEN 'day' WHEN HOUR(ts) NOT BETWEEN 7 AND 19 THEN 'night' ELSE 'twilight' END,
         millis, extra, CHAR_LENGTH(extra) - CHAR_LENGTH(REPLACE(extra, 'c', ''))
  FROM bids WHERE price * 0.908 > 1000000 AND price * 0.908 < 50000000;

-- q15 Distinct counts by day
SET 'table.exec.mini-batch.enabled' = 'true';
CREATE TABLE answer (
    dated STRING PRIMARY KEY NOT ENFORCED,
    bids BIGINT, low_bids BIGINT, middle_bids BIGINT, high_bids BIGINT,
    bidders BIGINT, low_bidders BIGINT, middle_bidders BIGINT, high_bidders BIGINT,
    auctions BIGINT, low_auctions BIGINT, middle_auctions BIGINT, high_auctions BIGINT)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT dated,
      COUNT(*), COUNT(*) FILTER (WHERE low), COUNT(*) FILTER (WHERE middle), COUNT(*) FILTER (WHERE high),
      COUNT(DISTINCT bidder), COUNT(DISTINCT bidder) FILTER (WHERE low),
      COUNT(DISTINCT bidder) FILTER (WHERE middle), COUNT(DISTINCT bidder) FILTER (WHERE high),
      COUNT(DISTINCT auction), COUNT(DISTINCT auction) FILTER (WHERE low),
      COUNT(DISTINCT auction) FILTER (WHERE middle), COUNT(DISTINCT auction) FILTER (WHERE high)
  FROM (SELECT *, DATE_FORMAT(ts, 'yyyy-MM-dd') AS dated,
               price < 10000 AS low, price BETWEEN 10000 AND 999999 AS middle, price > 999999 AS high
        FROM bids)
  GROUP BY dated;

-- q16 The same by channel
SET 'table.exec.mini-batch.enabled' = 'true';
CREATE TABLE answer (
    channel STRING, dated STRING, latest STRING,
    bids BIGINT, low_bids BIGINT, middle_bids BIGINT, high_bids BIGINT,
    bidders BIGINT, low_bidders BIGINT, middle_bidders BIGINT, high_bidders BIGINT,
    auctions BIGINT, low_auctions BIGINT, middle_auctions BIGINT, high_auctions BIGINT,
    PRIMARY KEY (channel, dated) NOT ENFORCED)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT channel, dated, MAX(DATE_FORMAT(ts, 'HH:mm')),
      COUNT(*), COUNT(*) FILTER (WHERE low), COUNT(*) FILTER (WHERE middle), COUNT(*) FILTER (WHERE high),
      COUNT(DISTINCT bidder), COUNT(DISTINCT bidder) FILTER (WHERE low),
      COUNT(DISTINCT bidder) FILTER (WHERE middle), COUNT(DISTINCT bidder) FILTER (WHERE high),
      COUNT(DISTINCT auction), COUNT(DISTINCT auction) FILTER (WHERE low),
      COUNT(DISTINCT auction) FILTER (WHERE middle), COUNT(DISTINCT auction) FILTER (WHERE high)
  FROM (SELECT *, DATE_FORMAT(ts, 'yyyy-MM-dd') AS dated,
               price < 10000 AS low, price BETWEEN 10000 AND 999999 AS middle, price > 999999 AS high
        FROM bids)
  GROUP BY channel, dated;

-- q17 Prices by auction
SET 'table.exec.mini-batch.enabled' = 'true';
CREATE TABLE answer (
    auction BIGINT, dated STRING, bids BIGINT, low_bids BIGINT, middle_bids BIGINT, high_bids BIGINT,
    lowest BIGINT, highest BIGINT, mean BIGINT, total BIGINT, PRIMARY KEY (auction, dated) NOT ENFORCED)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT auction, DATE_FORMAT(ts, 'yyyy-MM-dd'), COUNT(*),
         COUNT(*) FILTER (WHERE price < 10000),
         COUNT(*) FILTER (WHERE price BETWEEN 10000 AND 999999),
         COUNT(*) FILTER (WHERE price > 999999),
         MIN(price), MAX(price), AVG(price), SUM(price)
  FROM bids GROUP BY auction, DATE_FORMAT(ts, 'yyyy-MM-dd');

-- q18 Last bids
CREATE TABLE answer (
    auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING, millis BIGINT, extra STRING,
    PRIMARY KEY (auction, bidder) NOT ENFORCED)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT auction, bidder, price, channel, url, millis, extra
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction, bidder ORDER BY ts DESC) AS place FROM bids)
  WHERE place <= 1;

-- q19 Ten highest bids
CREATE TABLE answer (
    auction BIGINT, place BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING, millis BIGINT, extra STRING,
    PRIMARY KEY (auction, place) NOT ENFORCED)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT auction, place, bidder, price, channel, url, millis, extra
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC) AS place FROM bids)
  WHERE place <= 10;

-- q20 Bids with their auction
CREATE TABLE answer (
    auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING, bid_millis BIGINT, bid_extra STRING,
    item STRING, description STRING, opening BIGINT, reserve BIGINT, millis BIGINT, expires BIGINT, seller BIGINT,
    category BIGINT, extra STRING)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT b.auction, b.bidder, b.price, b.channel, b.url, b.millis, b.extra,
         a.item, a.description, a.opening, a.reserve, a.millis, a.expires, a.seller, a.category, a.extra
  FROM bids AS b JOIN auctions AS a ON b.auction = a.id WHERE a.category = 10;

-- q21 A regular expression
CREATE TABLE answer (auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, channel_id STRING)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT * FROM (
    SELECT auction, bidder, price, channel,
           CASE LOWER(channel) WHEN 'apple' THEN '0' WHEN 'google' THEN '1' WHEN 'facebook' THEN '2'
                WHEN 'baidu' THEN '3' ELSE REGEXP_EXTRACT(url, '(&|^)channel_id=([^&]*)', 2) END AS channel_id
    FROM bids)
  WHERE channel_id IS NOT NULL;

-- q22 Parts of a URL
CREATE TABLE answer (
    auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, outer_part STRING, middle_part STRING, inner_part STRING)
  WITH ('connector' = 'answer');
INSERT INTO answer
  SELECT auction, bidder, price, channel, SPLIT_INDEX(url, '/', 3), SPLIT_INDEX(url, '/', 4), SPLIT_INDEX(url, '/', 5)
  FROM bids;
