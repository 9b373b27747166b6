package io.slackwater.engine.flink;

import io.slackwater.decode.EventDetail;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.Words;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Observer;
import io.slackwater.replay.TapeDriver;
import io.slackwater.window.WindowKind;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.mutable.MutableLong;

/** Counts what the next pass plays, so that a job which loses or doubles an event cannot pass. */
final class PlayedCount {
  private final CompletableFuture<Long> played;

  PlayedCount(TapeDriver tape, WindowKind windows) {
    played =
        tape.observe(
            EventDetail.TIMES,
            layout -> {
              var count = new MutableLong();
              return Observer.of(
                  event ->
                      count.add(
                          windows.overlaps()
                              ? windows.windowsOf(event.eventTimeMillis()).size()
                              : 1),
                  count::longValue);
            });
  }

  void requireReceived(Fates totals) {
    if (totals.received() != played.join()) {
      throw new RunFailedException(
          "The Flink job accounts for %s of the %s that were played, so its counts are wrong. Please report this."
              .formatted(Words.number(totals.received()), Words.number(played.join())));
    }
  }
}
