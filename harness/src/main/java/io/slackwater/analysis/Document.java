package io.slackwater.analysis;

import io.slackwater.replay.TapeSummary;

/** What a command found. It is also the command's JSON. */
public interface Document {
  /** The data that it rests on. */
  TapeSummary tape();
}
