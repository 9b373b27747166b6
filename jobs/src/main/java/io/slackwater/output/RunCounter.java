package io.slackwater.output;

import io.slackwater.message.Words;
import java.util.Map;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.RuntimeContext;

/** What a run has read and written, kept in Flink's accumulators for a closing summary. */
public enum RunCounter {
  READ,
  RESULTS,
  ACCEPTED,
  CORRECTED,
  LATE,
  REJECTED,
  FILTERED,
  MISSING_VALUES;

  /** This count, among a job's accumulators. */
  public long among(Map<String, ?> accumulators) {
    return accumulators.get(accumulator()) instanceof Long count ? count : 0;
  }

  public LongCounter in(RuntimeContext context) {
    return context.getLongCounter(accumulator());
  }

  private String accumulator() {
    return "slackwater." + Words.of(this);
  }
}
