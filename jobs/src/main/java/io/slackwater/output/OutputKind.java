package io.slackwater.output;

import io.slackwater.message.Words;
import io.slackwater.settings.Key;

/** The streams that leave the job. */
public enum OutputKind {
  RESULTS(true),
  LATE(false),
  DEAD_LETTERS(false),
  FRESHNESS(true);

  private final boolean latestWins;

  OutputKind(boolean latestWins) {
    this.latestWins = latestWins;
  }

  /** The setting that names its topic. */
  public Key topicKey() {
    return new Key(Words.of(this) + "-topic", "TOPIC", "Default: TOPIC." + Words.of(this) + ".");
  }

  /** Whether a record replaces the earlier ones with its key. */
  public boolean latestWins() {
    return latestWins;
  }
}
