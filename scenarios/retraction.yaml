version: 1
description: An order is cancelled after its minute was published, and the cancellation takes it back.
tape: tapes/retraction.csv
retract: cancelled
value: amount
window: 1m
lag: 10s
policies:
  - {name: backfill, on-late: backfill}
  - {name: correct for 5m, allowed-lateness: 5m}
expect:
  - {accepted: 7, corrected: 0, late: 1}
  - {accepted: 7, corrected: 1, late: 0}
