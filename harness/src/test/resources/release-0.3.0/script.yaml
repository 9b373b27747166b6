version: 1
description: How script.sql is replayed.
tape: sales.jsonl
encoding: windows-1252
var: [LAG=5]
readers: 1
catch-up: true
catch-up-rate: 500
record-bytes: 100
late: late.jsonl
