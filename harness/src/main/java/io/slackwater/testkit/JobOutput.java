package io.slackwater.testkit;

import static java.util.Objects.requireNonNull;

import io.slackwater.analysis.rows.RowMatch;
import io.slackwater.message.BadInputException;
import io.slackwater.policy.Share;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/**
 * What reached one sink in a replay, and its truth: what reaches it when nothing is late.
 *
 * <p>Two rows are equal if {@code equals} says so, or if Flink serializes them to the same bytes.
 */
public final class JobOutput<T> {
  private final List<PublishedRow<T>> published;
  private final List<PublishedRow<T>> truth;
  private final TypeSerializer<?> serializer;
  private final @Nullable Function<? super T, ?> key;

  JobOutput(
      List<PublishedRow<T>> published,
      List<PublishedRow<T>> truth,
      TypeSerializer<?> serializer,
      @Nullable Function<? super T, ?> key) {
    this.published = List.copyOf(published);
    this.truth = List.copyOf(truth);
    this.serializer = serializer;
    this.key = key;
  }

  /**
   * With rows matched to the truth's by this key, such as their group and window. Of rows that
   * share a key only the last counts, as in a sink that upserts. Without a key, rows are matched
   * whole, so a changed row is both missing and extra.
   */
  public JobOutput<T> matchedBy(Function<? super T, ?> key) {
    return new JobOutput<>(published, truth, serializer, requireNonNull(key));
  }

  /** Every row, in the order of publication, whatever the key. */
  public List<PublishedRow<T>> published() {
    return published;
  }

  /** The rows that count when nothing is late. */
  public List<T> truth() {
    return values(latest(truth));
  }

  public RowDiff<T> diff() {
    List<PublishedRow<T>> rows = latest(published);
    return new RowDiff<>(
        RowMatch.of(
            truth(),
            values(rows),
            List.of(row -> row, this::bytes),
            key == null ? null : key::apply),
        rows.stream().filter(PublishedRow::isPending).count());
  }

  /**
   * Fails if wrong, missing and extra rows together are more than this share of the truth's. It
   * also fails if there are no rows, or every one is pending, since no lag was then put to the
   * test.
   *
   * @param budget a percentage, such as {@code "0.1%"}
   * @throws AssertionError with the worst rows
   */
  public void assertLostAtMost(String budget) {
    Share most;
    try {
      most = Share.parse(budget);
    } catch (BadInputException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    RowDiff<T> diff = diff();
    if (diff.counts().faults() > most.mostOf(diff.counts().truth())) {
      throw new AssertionError("Not within the budget of " + most + " lost: " + diff);
    }
    if (published.stream().allMatch(PublishedRow::isPending)) {
      throw new AssertionError(
          "The job published nothing before the tape ended. Is the tape long enough, and does a silent partition or source hold the watermark back?");
    }
  }

  private List<PublishedRow<T>> latest(List<PublishedRow<T>> rows) {
    if (key == null) {
      return rows;
    }
    var latest = new LinkedHashMap<Object, PublishedRow<T>>();
    for (PublishedRow<T> row : rows) {
      latest.put(key.apply(row.value()), row);
    }
    return List.copyOf(latest.values());
  }

  private List<T> values(List<PublishedRow<T>> rows) {
    return rows.stream().map(PublishedRow::value).toList();
  }

  @SuppressWarnings("unchecked")
  private ByteBuffer bytes(T row) {
    var out = new DataOutputSerializer(64);
    try {
      ((TypeSerializer<T>) serializer).serialize(row, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.wrapAsByteBuffer();
  }
}
