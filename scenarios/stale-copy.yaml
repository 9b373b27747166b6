version: 1
description: A report that was fresh when it was saved is still being read nine days later.
generate:
  start: 2026-03-02T09:00:00Z
  events: 3000
  seed: 7
  sources: 2
now: 2026-03-11T09:30:00Z
window: 1m
lag: 1s
expect:
  - {accepted: 3000, corrected: 0, late: 0}
