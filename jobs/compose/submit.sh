#!/usr/bin/env bash
# Submits the demo job unless it is running, from its newest checkpoint if it has run before.
set -euo pipefail

jobs=$(flink list --running)
if grep -q ' : orders-per-key ' <<<"$jobs"; then
  echo "The job is already running."
  exit 0
fi

newest=$(find "$CHECKPOINT_DIR" -name _metadata -printf '%T@ %h\n' | sort -n | tail -n 1 | cut -d ' ' -f 2-)
exec flink run --detached ${newest:+--fromSavepoint "file://$newest"} \
  /slackwater/target/slackwater-job.jar /slackwater/compose/job.yaml
