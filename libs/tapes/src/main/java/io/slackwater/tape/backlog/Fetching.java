package io.slackwater.tape.backlog;

import io.slackwater.message.Words;
import io.slackwater.tape.StoredSize;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * How the readers of one source take a topic from Kafka.
 *
 * @param hands each reader's partitions
 * @param rate the records that one reader handles in a second
 * @param tick the time between watermarks, at which alignment can pause a partition
 * @param knowsBacklog whether a partition that has records waiting is kept from going idle, as in
 *     Slackwater's own job
 */
public record Fetching(
    List<List<String>> hands,
    long rate,
    StoredSize size,
    long fetchBytes,
    int pollRecords,
    Duration tick,
    @Nullable Alignment alignment,
    boolean knowsBacklog) {
  public static final String FETCH_BYTES = "max.partition.fetch.bytes";
  public static final String POLL_RECORDS = "max.poll.records";

  /** Some stretches of a topic compress better than its average. */
  private static final double UNEVENNESS = 1.25;

  private static final Duration USUAL_TICK = Duration.ofMillis(200);

  /** Flink's watermark alignment. Sources of one group wait for each other. */
  public record Alignment(String group, Duration maxDrift, Duration interval) {
    public static @Nullable Alignment of(CatchUp catchUp) {
      return catchUp.maxDrift() == null
          ? null
          : new Alignment("", catchUp.maxDrift(), Duration.ofSeconds(1));
    }
  }

  /**
   * {@code properties} are those of the job's Kafka consumer, and {@code interval} is zero for
   * Flink's usual one.
   */
  public static Fetching of(
      CatchUp catchUp,
      List<List<String>> hands,
      StoredSize size,
      Map<?, ?> properties,
      Duration interval,
      @Nullable Alignment alignment,
      boolean knowsBacklog) {
    return new Fetching(
        hands,
        catchUp.rate(),
        catchUp.recordBytes() == null
            ? size
            : new StoredSize(catchUp.recordBytes().doubleValue(), StoredSize.Basis.GIVEN),
        number(properties, FETCH_BYTES, 1 << 20),
        number(properties, POLL_RECORDS, 500),
        interval.isZero() ? USUAL_TICK : interval,
        alignment,
        knowsBacklog);
  }

  private static int number(Map<?, ?> properties, String name, int usual) {
    return Math.max(1, NumberUtils.toInt(String.valueOf(properties.get(name)).strip(), usual));
  }

  /**
   * The time between a replay's watermarks, given the job's, where zero is Flink's usual one. A
   * reader that is slower than stated sees more ticks and loses more, so a replay ticks ten times
   * as often.
   */
  public static Duration replayedTick(Duration interval) {
    return Duration.ofMillis(
        Math.max(1, (interval.isZero() ? USUAL_TICK : interval).toMillis() / 10));
  }

  /** The most that one fetch brings. */
  public long fetchRecords() {
    return (long) Math.ceil(UNEVENNESS * fetchBytes / size.bytes());
  }

  /** Whether any reader has partitions that must take turns. */
  public boolean takesTurns() {
    return mostInOneHand() > 1;
  }

  /**
   * An idle timeout that a partition does not reach while it waits its turn, even behind a reader
   * of half the rate. It is in whole minutes, or in tens of seconds below one, and zero if no
   * partition has to wait.
   */
  public Duration safeIdleTimeout() {
    double seconds = takesTurns() ? 2.0 * (mostInOneHand() - 1) * fetchRecords() / rate + 2 : 0;
    int unit = seconds > 60 ? 60 : 10;
    return Duration.ofSeconds((long) Math.min(Math.ceil(seconds / unit) * unit, 364 * 86_400));
  }

  /** What a fetch was taken to bring, and why. */
  public String assumption() {
    return "fetch brings up to %s of about %s, %s"
        .formatted(
            Words.count(fetchRecords(), "record"),
            Words.count(Math.max(1, Math.round(size.bytes())), "byte"),
            switch (size.basis()) {
              case RECORDED -> "as Kafka stored them";
              case GIVEN -> "as given";
              case UNCOMPRESSED ->
                  "if the topic is not compressed. If it is, give " + CatchUp.RECORD_BYTES.flag();
            });
  }

  private int mostInOneHand() {
    return hands.stream().mapToInt(List::size).max().orElse(1);
  }
}
