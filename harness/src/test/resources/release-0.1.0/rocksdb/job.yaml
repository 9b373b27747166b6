version: 1
description: The job that saved the state beside this file, after reading the tape.
tape: ../tape.jsonl
event-time: event_time
key: key
value: value
id: id
lag: 5s
window: 1m
on-late: backfill
state-backend: rocksdb
bootstrap-servers: ${BROKER}
topic: first-release-rocksdb
checkpoint-interval: 500ms
