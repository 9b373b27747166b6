version: 1
description: Phones drop offline and catch up later, so every second of waiting buys a little more.
generate:
  start: 2026-03-02T09:00:00Z
  events: 200000
  seed: 4
  rate: 30
  sources: 200
  delay: 150ms
  offline: 3%
  offline-for: 45s
window: 1m
lag: [2s, 30s, 2m, 5m]
expect:
  - {accepted: 196731, corrected: 0, late: 3269}
  - {accepted: 199017, corrected: 0, late: 983}
  - {accepted: 200000, corrected: 0, late: 0}
  - {accepted: 200000, corrected: 0, late: 0}
