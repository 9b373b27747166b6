package io.slackwater.replay.flink;

import io.slackwater.event.Event;
import org.apache.flink.api.common.functions.RichFlatMapFunction;

/**
 * Pours the whole tape into the job when its one starting record comes. A replay takes no
 * checkpoints, so it needs none of a source's machinery.
 */
abstract sealed class Feed extends RichFlatMapFunction<Long, Event>
    permits HandedFeed, ShippedFeed {
  private static final long serialVersionUID = 1L;

  /** Called by the client once the job is over. */
  void release() {}
}
