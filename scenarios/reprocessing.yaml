version: 1
description: Three days of orders have to be read again. Live, the job loses nothing.
generate:
  start: 2026-03-02T00:00:00Z
  events: 86400
  rate: 0.333333
  partitions: 4
  keys: 50
  seed: 2
window: 1m
lag: 5s
readers: 3
watermark-scope: stream
idle-timeout: 10m
catch-up-rate: 200
record-bytes: 500
expect:
  - {accepted: 86400, corrected: 0, late: 0}
