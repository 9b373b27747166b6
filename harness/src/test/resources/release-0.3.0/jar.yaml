version: 1
description: How a jar is replayed, on the Flink in the folder flink.
tape: sales.jsonl
class: example.SalesJob
flink: flink
