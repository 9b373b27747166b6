package io.slackwater.analysis.explain;

import io.slackwater.replay.Publication;
import io.slackwater.replay.Trace;
import java.util.List;

/** Follows one window through a trace. */
interface Follower extends Trace {
  /** Call it once, when the trace has ended. */
  WindowHistory history();

  /** The publications that the event in question set off. */
  List<Publication> caused();
}
