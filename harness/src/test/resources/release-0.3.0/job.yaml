version: 1
description: The job that "run" stopped into the state folder beside this file, after reading the tape.
tape: tape.jsonl
event-time: event_time
key: key
value: value
window: 1m
lag: 0s
max-ahead: none
on-late: backfill
resume-anyway: first
bootstrap-servers: ${BROKER}
topic: third-release
checkpoint-interval: 500ms
checkpoint-dir: state
