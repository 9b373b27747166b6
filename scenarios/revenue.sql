-- Each shop's paid orders, by the minute.
CREATE TABLE orders (
  shop STRING,
  status STRING,
  amount DECIMAL(10, 2),
  event_time BIGINT,
  ts AS TO_TIMESTAMP_LTZ(event_time, 3),
  WATERMARK FOR ts AS ts - INTERVAL '5' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'kafka:9092',
  'format' = 'json'
);

CREATE TABLE revenue (
  shop STRING,
  window_end TIMESTAMP(3),
  orders BIGINT,
  total DECIMAL(12, 2),
  PRIMARY KEY (shop, window_end) NOT ENFORCED
) WITH (
  'connector' = 'jdbc',
  'url' = 'jdbc:postgresql://warehouse:5432/shop',
  'table-name' = 'revenue'
);

INSERT INTO revenue
SELECT shop, window_end, COUNT(*), SUM(amount)
FROM TABLE(TUMBLE(TABLE orders, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
WHERE status = 'PAID'
GROUP BY shop, window_start, window_end;
