package io.slackwater.runner.seam;

import static java.util.stream.Collectors.toSet;

import io.slackwater.limit.HeapGuard;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.rows.Contribution;
import io.slackwater.rows.Meeting;
import io.slackwater.rows.Origin;
import io.slackwater.rows.TapeRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.operators.StreamOperator;

/**
 * Knows, at each moment of a run, which records of the tapes the row in flight comes from.
 *
 * <p>A run with the job's watermarks notes the records that come late. A run of the truth then
 * follows just those, and so finds the rows that they belong to.
 */
public final class Tracing {
  final TimeRule.Finder rules;
  private final boolean isTruth;
  private final Set<TapeRecord> followed;
  private boolean notesLate = true;
  private boolean trustsPunctual;
  private boolean missedSome;
  private final List<Meeting> meetings = new ArrayList<>();
  private final Map<Entrance, Meeting> suspects = new LinkedHashMap<>();
  private final Map<Entrance, Long> digests = new HashMap<>();
  private final Map<String, Long> unnamed = new TreeMap<>();
  private final List<OperatorWatch> watches = new ArrayList<>();
  private List<Contribution> lineage = List.of();

  private record Entrance(TapeRecord record, String operator, int input) {}

  /**
   * Of the records that are {@code followed}, the truth keeps the lineage, and any other run every
   * meeting.
   */
  public Tracing(TimeRule.Finder rules, boolean isTruth, Set<TapeRecord> followed) {
    this.rules = rules;
    this.isTruth = isTruth;
    this.followed = followed;
  }

  /** Has it follow no record, for a run that may lose too many to keep. */
  public Tracing blind() {
    notesLate = false;
    return this;
  }

  public boolean isTruth() {
    return isTruth;
  }

  /** Has it keep no lineage in a partial sum for a record that is ahead of the watermark. */
  public Tracing trustingPunctual() {
    trustsPunctual = true;
    return this;
  }

  /**
   * Whether such a record was lost after all, so that the run has to be made again without that
   * trust.
   */
  public boolean hasMissedSome() {
    return missedSome;
  }

  boolean trustsPunctual() {
    return trustsPunctual;
  }

  void missedSome() {
    missedSome = true;
  }

  /** That of the row in flight. */
  public List<Contribution> lineage() {
    return lineage;
  }

  public void carry(List<Contribution> other) {
    lineage = other;
  }

  public void start(Origin origin) {
    lineage =
        !notesLate || (isTruth && (followed.isEmpty() || !followed.contains(origin.record())))
            ? List.of()
            : List.of(new Contribution(origin, "", Long.MIN_VALUE));
  }

  /** The record in flight has been given a timestamp. */
  public void stamp(long millis, long ownWatermarkMillis, boolean hasIdled) {
    if (!isTruth && lineage.size() == 1) {
      start(lineage.get(0).origin().stamped(millis, ownWatermarkMillis, hasIdled));
    }
  }

  /** The records that a run of the truth has to follow for this one. */
  public Set<TapeRecord> toFollow() {
    return Stream.concat(
            followed.stream(),
            Stream.concat(meetings.stream(), suspects.values().stream())
                .map(it -> it.origin().record()))
        .collect(toSet());
  }

  /** A record that came behind the watermark lost a match if the truth made other rows of it. */
  public List<Meeting> meetings(Tracing truth) {
    var all = new ArrayList<>(meetings);
    suspects.forEach(
        (entrance, it) -> {
          Long expected = truth.digests.get(entrance);
          boolean lost = expected != null && !expected.equals(digests.get(entrance));
          if (lost || followed.contains(entrance.record())) {
            all.add(
                new Meeting(
                    it.origin(), it.operator(), it.watermarkMillis(), it.deadlineMillis(), lost));
          }
        });
    return all;
  }

  public List<String> unknowns() {
    return Stream.concat(
            watches.stream().flatMap(watch -> watch.unknown().stream()),
            unnamed.entrySet().stream()
                .map(
                    it ->
                        "%s of an earlier step came too late for %s, and no record of a tape can be named for that."
                            .formatted(
                                Words.count(it.getValue(), "row"), Printable.quoted(it.getKey()))))
        .toList();
  }

  OperatorWatch watch(StreamOperator<?> operator, String name, CapturedJob job) {
    var watch = new OperatorWatch(this, operator, name, job);
    watches.add(watch);
    return watch;
  }

  /** The row in flight has met an operator. */
  void met(String operator, long watermarkMillis, long deadlineMillis, boolean late) {
    if (late && lineage.isEmpty()) {
      unnamed.merge(operator, 1L, Long::sum);
    }
    if (late || !followed.isEmpty()) {
      for (Contribution part : lineage) {
        if (late || followed.contains(part.origin().record())) {
          HeapGuard.ROWS.require(meetings.size(), meetings.size() + 1L);
          // A partial sum is sent on before its window closes, so the time that it waited rarely
          // counts.
          Long summedAt = part.origin().summedAtMillis();
          long metMillis =
              summedAt == null || (late && summedAt < deadlineMillis) ? watermarkMillis : summedAt;
          meetings.add(new Meeting(part.origin(), operator, metMillis, deadlineMillis, late));
        }
      }
    }
  }

  /** It has come behind the watermark to an operator that may or may not find its matches. */
  void suspect(String operator, int input, long watermarkMillis, long deadlineMillis) {
    for (Contribution part : lineage) {
      HeapGuard.ROWS.require(suspects.size(), suspects.size() + 1L);
      suspects.putIfAbsent(
          new Entrance(part.origin().record(), operator, input),
          new Meeting(part.origin(), operator, watermarkMillis, deadlineMillis, false));
    }
  }

  /** Such an operator has made a row of these. */
  void matched(List<Contribution> parts, String operator, int input, Object row) {
    parts.stream()
        .map(part -> new Entrance(part.origin().record(), operator, input))
        .distinct()
        .filter(entrance -> isTruth || suspects.containsKey(entrance))
        .forEach(entrance -> digests.merge(entrance, (1L << 32) + row.hashCode(), Long::sum));
  }
}
