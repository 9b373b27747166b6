-- The orders that were paid within a minute. One payment provider reports late.
CREATE TABLE orders (
  order_id BIGINT,
  amount DECIMAL(10, 2),
  placed_at TIMESTAMP(3),
  WATERMARK FOR placed_at AS placed_at - INTERVAL '2' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'orders',
  'properties.bootstrap.servers' = 'kafka:9092',
  'format' = 'json'
);

CREATE TABLE payments (
  order_id BIGINT,
  provider STRING,
  paid_at TIMESTAMP(3),
  WATERMARK FOR paid_at AS paid_at - INTERVAL '2' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'payments',
  'properties.bootstrap.servers' = 'kafka:9092',
  'format' = 'json'
);

SELECT o.order_id, p.provider, o.amount
FROM orders o JOIN payments p
  ON o.order_id = p.order_id
  AND p.paid_at BETWEEN o.placed_at AND o.placed_at + INTERVAL '1' MINUTE;
