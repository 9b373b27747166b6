version: 1
description: A partition goes quiet and stalls every window, until an idle timeout leaves it out.
generate:
  start: 2026-03-02T09:00:00Z
  events: 20000
  seed: 3
  rate: 20
  quiet-after: 3m
window: 10s
lag: 1s
policies:
  - {name: wait for all}
  - {name: idle after 30s, idle-timeout: 30s}
expect:
  - {accepted: 20000, corrected: 0, late: 0}
  - {accepted: 20000, corrected: 0, late: 0}
