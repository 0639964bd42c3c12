-- Nexmark. Each query runs by itself, after these declarations. Where ANSWER has a key, its last rows count.
CREATE SOURCE events (
    kind INTEGER, millis BIGINT, extra VARCHAR,
    id BIGINT, name VARCHAR, email VARCHAR, card VARCHAR, city VARCHAR, state VARCHAR,
    item VARCHAR, description VARCHAR, opening BIGINT, reserve BIGINT, expires BIGINT, seller BIGINT, category BIGINT,
    auction BIGINT, bidder BIGINT, price BIGINT, channel VARCHAR, url VARCHAR)
  WITH (format = 'json', rowtime = 'millis', rowtime_unit = 'ms', lateness = '4 seconds');

CREATE VIEW people AS SELECT STREAM id, name, email, card, city, state, millis, extra FROM events WHERE kind = 0;

CREATE VIEW auctions AS
  SELECT STREAM id, item, description, opening, reserve, millis, expires, seller, category, extra
  FROM events WHERE kind = 1;

CREATE VIEW bids AS SELECT STREAM auction, bidder, price, channel, url, millis, extra FROM events WHERE kind = 2;

-- q0 Every bid
CREATE STREAM answer (auction BIGINT, bidder BIGINT, price BIGINT, millis BIGINT, extra VARCHAR);
CREATE PUMP ask AS INSERT INTO answer SELECT STREAM auction, bidder, price, millis, extra FROM bids;

-- q1 Bids in euros
CREATE STREAM answer (auction BIGINT, bidder BIGINT, euros DECIMAL(18, 3), millis BIGINT, extra VARCHAR);
CREATE PUMP ask AS INSERT INTO answer SELECT STREAM auction, bidder, price * 0.908, millis, extra FROM bids;

-- q2 Bids on some auctions
CREATE STREAM answer (auction BIGINT, price BIGINT);
CREATE PUMP ask AS INSERT INTO answer SELECT STREAM auction, price FROM bids WHERE MOD(auction, 123) = 0;

-- q3 Sellers in three states
CREATE STREAM answer (name VARCHAR, city VARCHAR, state VARCHAR, auction BIGINT);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM p.name, p.city, p.state, a.id
  FROM (SELECT STREAM * FROM auctions WHERE category = 10) OVER ever AS a
  JOIN (SELECT STREAM * FROM people WHERE state IN ('OR', 'ID', 'CA')) OVER ever AS p ON a.seller = p.id
  WINDOW ever AS (RANGE UNBOUNDED PRECEDING);

-- q4 Mean top bid by category
CREATE MATERIALIZED VIEW top_bids AS
  SELECT a.id, a.category, MAX(b.price) AS price
  FROM auctions OVER (RANGE UNBOUNDED PRECEDING) AS a JOIN bids AS b ON a.id = b.auction AND b.millis <= a.expires
  GROUP BY a.id, a.category;
CREATE TABLE answer (category BIGINT PRIMARY KEY, mean BIGINT);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM category,
                SUM(price - COALESCE(OLD.price, 0)) OVER w / COUNT(*) FILTER (WHERE OLD.price IS NULL) OVER w
  FROM CHANGES(top_bids) WINDOW w AS (PARTITION BY category);

-- q5 Busiest auctions
CREATE STREAM answer (auction BIGINT, bids BIGINT);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM auction, COUNT(*) AS bids FROM bids
  WINDOWED BY HOP (PARTITION BY auction RANGE INTERVAL '10' SECOND EVERY INTERVAL '2' SECOND)
  ORDER BY bids DESC LIMIT 1 WITH TIES;

-- q7 Highest bids
CREATE STREAM answer (auction BIGINT, price BIGINT, bidder BIGINT, millis BIGINT, extra VARCHAR);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM auction, price, bidder, millis, extra FROM bids
  ORDER BY STEP(ROWTIME BY INTERVAL '10' SECOND), price DESC LIMIT 1 WITH TIES;

-- q8 New people who sell
CREATE STREAM answer (id BIGINT, name VARCHAR, opened TIMESTAMP);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM p.id, p.name, p.opened
  FROM (SELECT STREAM id, name, STEP(ROWTIME BY INTERVAL '10' SECOND) AS opened FROM people GROUP BY 1, 2, 3) AS p
  JOIN (SELECT STREAM seller FROM auctions GROUP BY seller, STEP(ROWTIME BY INTERVAL '10' SECOND)) AS a
    ON p.id = a.seller;

-- q9 Winning bids
CREATE MATERIALIZED VIEW answer AS
  SELECT id, item, description, opening, reserve, millis, expires, seller, category, extra,
         bidder, price, bid_millis, bid_extra
  FROM (SELECT a.*, b.bidder, b.price, b.millis AS bid_millis, b.extra AS bid_extra,
               ROW_NUMBER() OVER (PARTITION BY a.id ORDER BY b.price DESC, b.millis) AS place
        FROM auctions OVER (RANGE UNBOUNDED PRECEDING) AS a
        JOIN bids AS b ON a.id = b.auction AND b.millis <= a.expires)
  WHERE place = 1;

-- q10 Bids with folder names
CREATE STREAM answer (
    auction BIGINT, bidder BIGINT, price BIGINT, millis BIGINT, extra VARCHAR, folder VARCHAR, subfolder VARCHAR);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM auction, bidder, price, millis, extra,
                TIMESTAMP_TO_CHAR('yyyy-MM-dd', ROWTIME), TIMESTAMP_TO_CHAR('HH:mm', ROWTIME)
  FROM bids;

-- q11 Sessions
CREATE STREAM answer (bidder BIGINT, bids BIGINT, opened TIMESTAMP, closed TIMESTAMP);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM bidder, COUNT(*), WINDOW_START, WINDOW_END FROM bids
  WINDOWED BY SESSION (PARTITION BY bidder GAP INTERVAL '10' SECOND);

-- q13 Look-up in a file
CREATE REFERENCE TABLE places (id INTEGER, place VARCHAR) WITH (path = 'places.csv');
CREATE STREAM answer (auction BIGINT, bidder BIGINT, price BIGINT, millis BIGINT, place VARCHAR);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM auction, bidder, price, millis, place FROM bids JOIN places ON MOD(auction, 4800) = id;

-- q14 Calculations
CREATE STREAM answer (
    auction BIGINT, bidder BIGINT, euros DECIMAL(18, 3), shift VARCHAR, millis BIGINT, extra VARCHAR, letters INTEGER);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM auction, bidder, price * 0.908,
                CASE WHEN EXTRACT(HOUR FROM ROWTIME) BETWEEN 8 AND 18 THEN 'day'
                     WHEN EXTRACT(HOUR FROM ROWTIME) NOT BETWEEN 7 AND 19 THEN 'night' ELSE 'twilight' END::VARCHAR,
                millis, extra, CHAR_LENGTH(extra) - CHAR_LENGTH(REPLACE(extra, 'c', ''))
  FROM bids WHERE price * 0.908 > 1000000 AND price * 0.908 < 50000000;

-- q15 Distinct counts by day
CREATE TABLE answer (
    dated VARCHAR PRIMARY KEY,
    bids BIGINT, low_bids BIGINT, middle_bids BIGINT, high_bids BIGINT,
    bidders BIGINT, low_bidders BIGINT, middle_bidders BIGINT, high_bidders BIGINT,
    auctions BIGINT, low_auctions BIGINT, middle_auctions BIGINT, high_auctions BIGINT);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM dated,
      COUNT(*) OVER w, COUNT(*) FILTER (WHERE low) OVER w,
      COUNT(*) FILTER (WHERE middle) OVER w, COUNT(*) FILTER (WHERE high) OVER w,
      COUNT(DISTINCT bidder) OVER w, COUNT(DISTINCT bidder) FILTER (WHERE low) OVER w,
      COUNT(DISTINCT bidder) FILTER (WHERE middle) OVER w, COUNT(DISTINCT bidder) FILTER (WHERE high) OVER w,
      COUNT(DISTINCT auction) OVER w, COUNT(DISTINCT auction) FILTER (WHERE low) OVER w,
      COUNT(DISTINCT auction) FILTER (WHERE middle) OVER w, COUNT(DISTINCT auction) FILTER (WHERE high) OVER w
  FROM (SELECT STREAM *, TIMESTAMP_TO_CHAR('yyyy-MM-dd', ROWTIME) AS dated,
               price < 10000 AS low, price BETWEEN 10000 AND 999999 AS middle, price > 999999 AS high
        FROM bids)
  WINDOW w AS (PARTITION BY dated);

-- q16 The same by channel
CREATE TABLE answer (
    channel VARCHAR, dated VARCHAR, latest VARCHAR,
    bids BIGINT, low_bids BIGINT, middle_bids BIGINT, high_bids BIGINT,
    bidders BIGINT, low_bidders BIGINT, middle_bidders BIGINT, high_bidders BIGINT,
    auctions BIGINT, low_auctions BIGINT, middle_auctions BIGINT, high_auctions BIGINT,
    PRIMARY KEY (channel, dated));
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM channel, dated, MAX(TIMESTAMP_TO_CHAR('HH:mm', ROWTIME)) OVER w,
      COUNT(*) OVER w, COUNT(*) FILTER (WHERE low) OVER w,
      COUNT(*) FILTER (WHERE middle) OVER w, COUNT(*) FILTER (WHERE high) OVER w,
      COUNT(DISTINCT bidder) OVER w, COUNT(DISTINCT bidder) FILTER (WHERE low) OVER w,
      COUNT(DISTINCT bidder) FILTER (WHERE middle) OVER w, COUNT(DISTINCT bidder) FILTER (WHERE high) OVER w,
      COUNT(DISTINCT auction) OVER w, COUNT(DISTINCT auction) FILTER (WHERE low) OVER w,
      COUNT(DISTINCT auction) FILTER (WHERE middle) OVER w, COUNT(DISTINCT auction) FILTER (WHERE high) OVER w
  FROM (SELECT STREAM *, TIMESTAMP_TO_CHAR('yyyy-MM-dd', ROWTIME) AS dated,
               price < 10000 AS low, price BETWEEN 10000 AND 999999 AS middle, price > 999999 AS high
        FROM bids)
  WINDOW w AS (PARTITION BY channel, dated);

-- q17 Prices by auction
CREATE MATERIALIZED VIEW prices AS
  SELECT auction, TIMESTAMP_TO_CHAR('yyyy-MM-dd', ROWTIME) AS dated, COUNT(*) AS bids,
         COUNT(*) FILTER (WHERE price < 10000) AS low_bids,
         COUNT(*) FILTER (WHERE price BETWEEN 10000 AND 999999) AS middle_bids,
         COUNT(*) FILTER (WHERE price > 999999) AS high_bids,
         MIN(price) AS lowest, MAX(price) AS highest, AVG(price) AS mean, SUM(price) AS total
  FROM bids GROUP BY 1, 2;
CREATE TABLE answer (
    auction BIGINT, dated VARCHAR, bids BIGINT, low_bids BIGINT, middle_bids BIGINT, high_bids BIGINT,
    lowest BIGINT, highest BIGINT, mean BIGINT, total BIGINT, PRIMARY KEY (auction, dated));
CREATE PUMP ask AS INSERT INTO answer SELECT STREAM * FROM CHANGES(prices);

-- q18 Last bids
CREATE MATERIALIZED VIEW answer AS
  SELECT auction, bidder, price, channel, url, millis, extra
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction, bidder ORDER BY ROWTIME DESC) AS place FROM bids)
  WHERE place = 1;

-- q19 Ten highest bids
CREATE MATERIALIZED VIEW answer AS
  SELECT auction, place, bidder, price, channel, url, millis, extra
  FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY auction ORDER BY price DESC) AS place FROM bids)
  WHERE place <= 10;

-- q20 Bids with their auction
CREATE STREAM answer (
    auction BIGINT, bidder BIGINT, price BIGINT, channel VARCHAR, url VARCHAR, bid_millis BIGINT, bid_extra VARCHAR,
    item VARCHAR, description VARCHAR, opening BIGINT, reserve BIGINT, millis BIGINT, expires BIGINT, seller BIGINT,
    category BIGINT, extra VARCHAR);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM b.*, a.item, a.description, a.opening, a.reserve, a.millis, a.expires, a.seller, a.category, a.extra
  FROM bids OVER ever AS b JOIN (SELECT STREAM * FROM auctions WHERE category = 10) OVER ever AS a ON b.auction = a.id
  WINDOW ever AS (RANGE UNBOUNDED PRECEDING);

-- q21 A regular expression
CREATE STREAM answer (auction BIGINT, bidder BIGINT, price BIGINT, channel VARCHAR, channel_id VARCHAR);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM * FROM (
    SELECT STREAM auction, bidder, price, channel,
                  CASE LOWER(channel) WHEN 'apple' THEN '0' WHEN 'google' THEN '1' WHEN 'facebook' THEN '2'
                       WHEN 'baidu' THEN '3' ELSE REGEXP_EXTRACT(url, '(&|^)channel_id=([^&]*)', 2) END AS channel_id
    FROM bids)
  WHERE channel_id IS NOT NULL;

-- q22 Parts of a URL
CREATE STREAM answer (
    auction BIGINT, bidder BIGINT, price BIGINT, channel VARCHAR, outer_part VARCHAR, middle_part VARCHAR,
    inner_part VARCHAR);
CREATE PUMP ask AS INSERT INTO answer
  SELECT STREAM auction, bidder, price, channel, SPLIT_PART(url, '/', 4), SPLIT_PART(url, '/', 5), SPLIT_PART(url, '/', 6)
  FROM bids;
