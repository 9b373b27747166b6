version: 1
description: One feed of twelve stops. The totals barely dip, and only its own age shows it.
generate:
  start: 2026-03-02T09:00:00Z
  events: 12000
  seed: 6
  sources: 12
  dies-after: 12m
now: end
window: 1m
lag: 1s
expect:
  - {accepted: 12000, corrected: 0, late: 0}
