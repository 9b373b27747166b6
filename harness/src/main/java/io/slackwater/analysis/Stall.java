package io.slackwater.analysis;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.policy.Clock;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.TapeSummary;
import io.slackwater.window.WindowKind;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Silent partitions that hold the watermark back, leaving over half the events pending. */
public record Stall(List<String> partitions, long pending, long received) {
  private static final int MOST_NAMED = 5;

  /** Null if the stream is moving, or merely waiting out a long lag. */
  public static @Nullable Stall find(
      TapeSummary tape,
      Experiment experiment,
      Policy policy,
      Fates totals,
      @Nullable Instant watermark) {
    if (policy.clock() != Clock.EVENT
        || 2 * totals.pending() <= totals.received()
        || experiment.rules().windowsEachPartitionApart()) {
      return null;
    }
    List<String> channels = policy.partitioning().channels(tape.layout().partitions());
    if (channels.size() < 2) {
      return null;
    }
    List<String> silent =
        watermark == null
            ? neverSpoke(tape, channels)
            : fellSilent(tape, experiment.windows(), policy, totals, watermark.toEpochMilli());
    return silent.isEmpty() ? null : new Stall(silent, totals.pending(), totals.received());
  }

  @JsonProperty
  public String message() {
    String names =
        partitions.stream()
            .limit(MOST_NAMED)
            .map(name -> Printable.shortened(name, 40))
            .collect(joining(", "));
    String more =
        partitions.size() > MOST_NAMED ? " and " + (partitions.size() - MOST_NAMED) + " more" : "";
    return "Silent partition%s %s%s stalled the watermark: %s of %s are still pending. Try --idle-timeout."
        .formatted(
            partitions.size() == 1 ? "" : "s",
            names,
            more,
            Words.number(pending),
            Words.count(received, "event"));
  }

  private static List<String> neverSpoke(TapeSummary tape, List<String> channels) {
    Set<String> spoke =
        tape.partitions().stream().map(TapeSummary.Partition::name).collect(Collectors.toSet());
    return channels.stream().filter(name -> !spoke.contains(name)).toList();
  }

  /** Those that the frontier stands at, while the others went on far enough to close a window. */
  private static List<String> fellSilent(
      TapeSummary tape, WindowKind windows, Policy policy, Fates totals, long watermarkMillis) {
    long frontierMillis =
        policy.auto() == null
            ? watermarkMillis + policy.lag().toMillis()
            : tape.partitions().stream()
                .mapToLong(TapeSummary.Partition::greatestEventTimeMillis)
                .filter(millis -> millis >= watermarkMillis)
                .min()
                .orElse(watermarkMillis);
    long fastestMillis =
        tape.partitions().stream()
            .mapToLong(TapeSummary.Partition::greatestEventTimeMillis)
            .max()
            .orElseThrow();
    if (fastestMillis - policy.lag().toMillis() < windows.nextEndAfter(watermarkMillis)) {
      return List.of();
    }
    long played = tape.eventsPlayed();
    boolean guarded = policy.partitioning().maxAhead() != null;
    return tape.partitions().stream()
        .filter(
            each ->
                each.greatestEventTimeMillis() == frontierMillis
                    || (guarded && each.lastEventTimeMillis() <= frontierMillis))
        // Silent for at least half of the stretch that is pending.
        .filter(
            each ->
                2.0 * each.eventsSince() / played >= (double) totals.pending() / totals.received())
        .map(TapeSummary.Partition::name)
        .toList();
  }
}
