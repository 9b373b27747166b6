package io.slackwater.replay.flink;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.Event;
import io.slackwater.replay.Survey;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.util.Collector;

/** Hands the client's own reading to a job in the same process. */
final class HandedFeed extends Feed {
  private static final long serialVersionUID = 1L;

  // Flink serializes functions even in one process, so the copy finds the reading by its ticket.
  private static final Map<UUID, Survey> WAITING = new ConcurrentHashMap<>();

  private final UUID ticket = UUID.randomUUID();

  HandedFeed(Survey survey) {
    WAITING.put(ticket, survey);
  }

  @Override
  public void flatMap(Long start, Collector<Event> out) {
    Survey survey = requireNonNull(WAITING.get(ticket));
    for (Event event = survey.next();
        event != null && !Thread.currentThread().isInterrupted();
        event = survey.next()) {
      out.collect(event);
    }
  }

  @Override
  void release() {
    WAITING.remove(ticket);
  }
}
