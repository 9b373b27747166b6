package io.slackwater.engine.flink;

import io.slackwater.decode.EventDetail;
import io.slackwater.event.Event;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.Words;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Observer;
import io.slackwater.replay.PartAmounts;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.ValueSum;
import io.slackwater.tape.Layout;
import io.slackwater.window.WindowKind;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Counts what the next pass plays, so that a job which loses or doubles an event cannot pass. It
 * also sums the absolute values and each part's amount, to show a loss as a share.
 */
final class PlayedCount implements Observer<PlayedCount> {
  final ValueSum value = new ValueSum();
  final PartAmounts parts;
  final Layout layout;

  private final WindowKind windows;
  private final boolean byPart;
  private long count;

  private PlayedCount(Experiment experiment, Layout layout) {
    this.windows = experiment.windows();
    this.layout = layout;
    this.parts = new PartAmounts(experiment.basis());
    this.byPart = experiment.basis().each() != null;
  }

  static CompletableFuture<PlayedCount> in(TapeDriver tape, Experiment experiment) {
    return tape.observe(EventDetail.KEYS, layout -> new PlayedCount(experiment, layout));
  }

  @Override
  public void observe(List<Event> events) {
    for (Event event : events) {
      int times = windows.overlaps() ? windows.windowsOf(event.eventTimeMillis()).size() : 1;
      count += times;
      for (int i = 0; i < times; i++) {
        value.add(event);
        if (byPart) {
          parts.add(event, 0);
        }
      }
    }
  }

  @Override
  public PlayedCount finish() {
    return this;
  }

  void requireReceived(Fates totals) {
    if (totals.received() != count) {
      throw new RunFailedException(
          "The Flink job accounts for %s of the %s that were played, so its counts are wrong. Please report this."
              .formatted(Words.number(totals.received()), Words.number(count)));
    }
  }
}
