package io.slackwater.replay;

import io.slackwater.tape.Tape;
import java.util.List;

/** Finds out what policies do to a tape. */
public interface Engine {
  /** What reports call it. */
  String name();

  /** Each policy's counts. */
  Surveyed<List<Outcome>> compare(Tape tape, Experiment experiment);

  /** The first policy, step by step. */
  Surveyed<Playback> replay(Tape tape, Experiment experiment);
}
