version: 1
description: With no arrival times, more allowed lateness turns a late event into a correction.
tape: tapes/six-events.csv
time-unit: s
window: 5s
lag: 1s
allowed-lateness: [1s, 4s]
expect:
  - {accepted: 5, corrected: 0, late: 1}
  - {accepted: 5, corrected: 1, late: 0}
