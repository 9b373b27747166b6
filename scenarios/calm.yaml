version: 1
description: A healthy stream with only network delay, where half a second of lag is plenty.
generate:
  start: 2026-03-02T09:00:00Z
  events: 20000
  seed: 1
  rate: 50
  partitions: 1
window: 10s
lag: [0, 500ms, 5s]
expect:
  - {accepted: 19977, corrected: 0, late: 23}
  - {accepted: 20000, corrected: 0, late: 0}
  - {accepted: 20000, corrected: 0, late: 0}
