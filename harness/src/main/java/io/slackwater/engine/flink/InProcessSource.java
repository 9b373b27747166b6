package io.slackwater.engine.flink;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.Event;
import io.slackwater.replay.Survey;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.util.Collector;

/** Hands the client's own reading to a job in the same process. Branch 0 reads it for all. */
final class InProcessSource extends TapeSource {
  private static final long serialVersionUID = 1L;
  private static final int BATCHES_AHEAD = 2;

  // Flink serializes functions even in one process, so the copies find the reading by its ticket.
  private static final Map<UUID, Shared> WAITING = new ConcurrentHashMap<>();

  private final UUID ticket = UUID.randomUUID();

  /** {@code followers} has a queue for each branch after the first. */
  private record Shared(Survey survey, List<BlockingQueue<List<Event>>> followers) {
    List<Event> next(int branch) throws IOException, InterruptedException {
      if (branch > 0) {
        return followers.get(branch - 1).take();
      }
      List<Event> batch = nextBatch(survey::next);
      for (BlockingQueue<List<Event>> follower : followers) {
        follower.put(batch);
      }
      return batch;
    }
  }

  InProcessSource(Survey survey, int branches) {
    Stream<BlockingQueue<List<Event>>> queues =
        Stream.generate(() -> new ArrayBlockingQueue<>(BATCHES_AHEAD));
    WAITING.put(ticket, new Shared(survey, queues.limit(branches - 1L).toList()));
  }

  @Override
  public void flatMap(Long branch, Collector<List<Event>> out)
      throws IOException, InterruptedException {
    Shared shared = requireNonNull(WAITING.get(ticket));
    for (List<Event> batch = shared.next(branch.intValue());
        !batch.isEmpty();
        batch = shared.next(branch.intValue())) {
      out.collect(batch);
    }
  }

  @Override
  void release() {
    WAITING.remove(ticket);
  }
}
