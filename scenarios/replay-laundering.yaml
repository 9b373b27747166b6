version: 1
description: Two dead feeds look busy, with re-sent rows, a wrong year and a row stamped afresh.
tape: tapes/replay-laundering.csv
now: end
cadence: {stock: 5m, prices: 5m}
window: 5m
lag: 10s
max-ahead: 1m
expect:
  - {accepted: 15, corrected: 0, late: 2}
