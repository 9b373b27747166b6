version: 1
description: One sensor's clock runs 20 s ahead, and closes windows before the others have spoken.
generate:
  start: 2026-03-02T09:00:00Z
  events: 20000
  seed: 2
  rate: 20
  partitions: 1
  skew: 20s
window: 10s
lag: 1s
policies:
  - {name: unguarded}
  - {name: longer lag, lag: 21s}
  - {name: guarded, max-ahead: 2s}
expect:
  - {accepted: 2528, corrected: 0, late: 17472}
  - {accepted: 20000, corrected: 0, late: 0}
  - {accepted: 20000, corrected: 0, late: 0}
