topic: packed
lag: 1s
