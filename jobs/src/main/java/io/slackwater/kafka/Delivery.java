package io.slackwater.kafka;

/** What a reader of the output sees after a failure. */
public enum Delivery {
  /** Each record once, when its checkpoint completes. */
  EXACTLY_ONCE,
  /** Each record at once, and after a failure some of them again. */
  AT_LEAST_ONCE
}
