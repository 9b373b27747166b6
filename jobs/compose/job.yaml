version: 1
description: The job that docker-compose.yml runs, on its generated feed.
name: orders-per-key

event-time: event_time
arrival-time: arrival_time
key: key
source: source
id: id
value: value

window: 10s
lag: 2s
allowed-lateness: 20s
on-late: backfill
backfill-for: 1h
idle-timeout: 30s
max-ahead: 1m
watermark-interval: 200ms

bootstrap-servers: ${KAFKA_BOOTSTRAP_SERVERS}
topic: orders
parallelism: 2
checkpoint-interval: 5s
checkpoint-dir: ${CHECKPOINT_DIR}
