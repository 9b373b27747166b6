package io.slackwater.replay;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Finds out what policies do to a tape. A result may need the driver to run its next pass. */
public interface Engine {
  /** What reports call it. */
  String name();

  /** Why it cannot follow the experiment's windows or rules; empty if it can. */
  Optional<String> refusal(Experiment experiment);

  /** Whether its traces give each event's least needed lag, so that one answers for every lag. */
  boolean knowsNeededLags();

  /** Each policy's counts. */
  CompletableFuture<List<Outcome>> compare(TapeDriver tape, Experiment experiment);

  /** The first policy's publications and late events. */
  CompletableFuture<Playback> replay(TapeDriver tape, Experiment experiment);

  /** Follows the first policy event by event. */
  Tracer tracer(TapeDriver tape, Experiment experiment);
}
