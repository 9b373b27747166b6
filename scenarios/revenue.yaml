version: 1
description: Few orders are late, but they are large ones from one small shop, so revenue comes out low.
tape: tapes/revenue.csv
key: shop
value: amount
where: status=PAID
window: 1m
lag: 5s
expect:
  - {accepted: 2948, corrected: 0, late: 15}
