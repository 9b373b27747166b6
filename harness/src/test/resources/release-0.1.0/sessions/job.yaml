version: 1
description: The job that saved the state beside this file, after reading the tape.
tape: ../tape.jsonl
event-time: event_time
key: key
value: value
id: id
lag: 5s
session-gap: 20s
allowed-lateness: 2m
parallelism: 2
bootstrap-servers: ${BROKER}
topic: first-release-sessions
checkpoint-interval: 500ms
