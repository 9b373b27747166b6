version: 1
description: Every feed stops at once. No event is late and nothing looks wrong, but the ages grow.
generate:
  start: 2026-03-02T09:00:00Z
  events: 6000
  seed: 5
  sources: 3
now: 2026-03-02T09:30:00Z
window: 1m
lag: 1s
expect:
  - {accepted: 6000, corrected: 0, late: 0}
