version: 1
description: Revenue by the minute, with one order that comes nearly five minutes late.
tape: tapes/orders.jsonl
value: revenue
window: 1m
lag: [2m, 5m]
expect:
  - {accepted: 9, corrected: 0, late: 1}
  - {accepted: 10, corrected: 0, late: 0}
