version: 1
description: The job that saved the state beside this file, after reading the tape.
tape: ../tape.jsonl
event-time: event_time
key: key
value: value
id: id
lag: 5s
window: 2m
slide: 1m
allowed-lateness: 30s
on-late: backfill
bootstrap-servers: ${BROKER}
topic: first-release-sliding
checkpoint-interval: 500ms
