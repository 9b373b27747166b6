CREATE TABLE sales (
  shop STRING,
  amount BIGINT,
  sold TIMESTAMP_LTZ(3),
  WATERMARK FOR sold AS sold - INTERVAL '${LAG}' SECOND
) WITH ('connector' = 'kafka', 'format' = 'json', 'json.timestamp-format.standard' = 'ISO-8601');

SELECT shop, window_start, SUM(amount) AS total
FROM TUMBLE(TABLE sales, DESCRIPTOR(sold), INTERVAL '1' MINUTE)
GROUP BY shop, window_start, window_end;
