version: 1
description: Two events happen together, and the second arrives after their window has closed.
tape: tapes/two-events.csv
time-unit: s
window: 12s
clock: arrival
lag: [18s, 20s]
expect:
  - {accepted: 1, corrected: 0, late: 1}
  - {accepted: 2, corrected: 0, late: 0}
