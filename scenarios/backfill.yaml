version: 1
description: A batch of old events arrives after its windows have closed.
tape: tapes/backfill.csv
window: 12s
clock: arrival
lag: [18s, 54s]
on-late: backfill
expect:
  - {accepted: 7, corrected: 0, late: 3}
  - {accepted: 10, corrected: 0, late: 0}
