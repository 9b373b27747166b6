package io.slackwater.testkit.internal;

import io.slackwater.finding.Headway;
import io.slackwater.finding.Terms;
import io.slackwater.finding.Verdict;
import io.slackwater.message.Printable;
import io.slackwater.policy.Share;
import io.slackwater.rows.LagSearch;
import io.slackwater.rows.Lateness;
import io.slackwater.rows.RowMatch;
import io.slackwater.testkit.JobOutput;
import io.slackwater.testkit.LostRecord;
import io.slackwater.testkit.PublishedRow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/** What is behind a {@link JobOutput}. */
final class KitOutput<T> implements JobOutput<T> {
  private final Run<T> run;
  private final List<KitRow<T>> truth;

  private final TypeSerializer<?> serializer;
  private final @Nullable Function<KitRow<T>, ?> key;

  private final Supplier<KitReplay.Runs<T>> again;

  /** What one run gave, and the true rows with its late records in their lineage. */
  record Run<T>(
      List<KitRow<T>> published, List<KitRow<T>> truth, Headway headway, Lateness lateness) {}

  KitOutput(
      Run<T> run,
      TypeSerializer<?> serializer,
      @Nullable Function<KitRow<T>, ?> key,
      Supplier<KitReplay.Runs<T>> again) {
    this.run = run;
    this.truth = run.truth();
    this.again = again;
    this.serializer = serializer;
    this.key = key;
  }

  @Override
  public JobOutput<T> matchedBy(Function<? super T, ?> key) {
    Function<KitRow<T>, ?> plain = row -> key.apply(row.value());
    Function<KitRow<T>, ?> timed = row -> Arrays.asList(plain.apply(row), row.eventTime());
    var seen = new HashSet<List<?>>();
    for (KitRow<T> row : truth) {
      if (!seen.add(List.of(timed.apply(row), row.occasion))) {
        throw new IllegalArgumentException(
            "Several true rows of one window have the key %s, such as %s. Add what tells them apart to matchedBy. If each is an update of the last, use upsertedBy."
                .formatted(
                    Printable.quoted(String.valueOf(plain.apply(row))),
                    Printable.shortened(String.valueOf(row.value()), 300)));
      }
    }
    boolean isUnique = truth.stream().map(plain).distinct().count() == truth.size();
    return new KitOutput<>(run, serializer, isUnique ? plain : timed, again);
  }

  @Override
  public JobOutput<T> upsertedBy(Function<? super T, ?> key) {
    return new KitOutput<>(run, serializer, row -> key.apply(row.value()), again);
  }

  @Override
  public List<PublishedRow<T>> published() {
    return List.copyOf(run.published());
  }

  @Override
  public List<T> truth() {
    return values(latest(truth));
  }

  @Override
  public KitDiff<T> diff() {
    List<KitRow<T>> rows = latest(run.published());
    return new KitDiff<>(
        RowMatch.of(latest(truth), rows, List.of(KitRow::value, row -> bytes(row.value())), key),
        rows.stream().filter(KitRow::isPending).count(),
        run.lateness());
  }

  @Override
  public List<LostRecord> late() {
    return run.lateness().records().stream().<LostRecord>map(KitLostRecord::new).toList();
  }

  @Override
  public void assertLostAtMost(String budget) {
    Share most = KitReplay.asMistake(() -> Share.parse(budget));
    requirePublishing(run);
    KitDiff<T> diff = diff();
    if (diff.counts().faults() > most.mostOf(diff.counts().truth())) {
      throw new AssertionError(
          "Not within the budget of " + most + " of the rows wrong or missing: " + diff);
    }
  }

  @Override
  public Duration leastLag(String target) {
    return KitReplay.asMistake(
        () -> {
          Share share = Share.parse(target);
          try (KitReplay.Runs<T> runs = again.get()) {
            // What keeps the job from publishing with no lag does so with any.
            Run<T> unlagged = runs.under(Duration.ZERO);
            requirePublishing(unlagged);
            KitDiff<T> worst = new KitOutput<>(unlagged, serializer, key, again).diff();
            if (worst.counts().meets(share)) {
              return Duration.ZERO;
            }
            return Duration.ofMillis(
                LagSearch.leastNear(
                        unlagged
                            .lateness()
                            .leastOvershoot(millis -> worst.wouldMeet(share, millis)),
                        runs.enoughMillis(),
                        millis ->
                            new KitOutput<>(
                                    runs.under(Duration.ofMillis(millis)), serializer, key, again)
                                .diff()
                                .counts()
                                .meets(share))
                    .orElseThrow(
                        () -> new AssertionError("No lag gets " + share + " of the rows right.")));
          }
        });
  }

  private static void requirePublishing(Run<?> run) {
    Verdict.blocker(Verdict.on(run.headway(), Terms.DATASTREAM))
        .ifPresent(
            finding -> {
              throw new AssertionError(
                  "The job does not get its rows out (%s). %s"
                      .formatted(finding.code(), finding.sentences()));
            });
  }

  private List<KitRow<T>> latest(List<KitRow<T>> rows) {
    if (key == null) {
      return rows;
    }
    var latest = new LinkedHashMap<Object, KitRow<T>>();
    for (KitRow<T> row : rows) {
      latest.put(key.apply(row), row);
    }
    return List.copyOf(latest.values());
  }

  private List<T> values(List<KitRow<T>> rows) {
    return rows.stream().map(KitRow::value).toList();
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
