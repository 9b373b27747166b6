package io.slackwater.engine.flink;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.Event;
import io.slackwater.tape.Reading;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Hands the client's own reading to a job in the same process. Branch 0 reads it for all. */
final class InProcessSource extends TapeSource {
  private static final long serialVersionUID = 1L;
  private static final int BATCHES_AHEAD = 8;

  // Flink serializes functions even in one process, so the copies find the reading by its id.
  private static final Map<UUID, Shared> WAITING = new ConcurrentHashMap<>();

  private final UUID id = UUID.randomUUID();

  /** {@code followers} has a queue for each branch after the first. */
  private record Shared(Reading reading, List<BlockingQueue<Optional<List<Event>>>> followers) {
    @Nullable List<Event> next(int branch) throws InterruptedException {
      if (branch > 0) {
        return followers.get(branch - 1).take().orElse(null);
      }
      List<Event> batch = reading.next();
      for (var follower : followers) {
        follower.put(Optional.ofNullable(batch));
      }
      return batch;
    }
  }

  InProcessSource(Reading reading, int branches) {
    Stream<BlockingQueue<Optional<List<Event>>>> queues =
        Stream.generate(() -> new ArrayBlockingQueue<>(BATCHES_AHEAD));
    WAITING.put(id, new Shared(reading, queues.limit(branches - 1L).toList()));
  }

  @Override
  public void flatMap(Long branch, Collector<List<Event>> out) throws Exception {
    Shared shared = requireNonNull(WAITING.get(id));
    emitAll(() -> shared.next(branch.intValue()), out);
  }

  @Override
  void release() {
    WAITING.remove(id);
  }
}
