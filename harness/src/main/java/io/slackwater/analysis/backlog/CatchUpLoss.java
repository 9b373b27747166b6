package io.slackwater.analysis.backlog;

import static java.util.stream.Collectors.joining;

import io.slackwater.finding.Cost;
import io.slackwater.finding.Cure;
import io.slackwater.finding.Finding;
import io.slackwater.message.Words;
import io.slackwater.policy.Share;
import io.slackwater.rows.Exposure;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/** The finding that live order loses little, and a backlog would lose much. */
public final class CatchUpLoss {
  public static final String CODE = "catch-up-loss";

  private CatchUpLoss() {}

  /** A change, in the user's terms, and what it costs. */
  public record Tried(String setting, CatchUpCost cost, Cure.Counts before, Cure.Counts after) {}

  /**
   * {@code remedy} is asked only if there is a finding. It is empty if the change stalls the job.
   */
  public static Optional<Finding> of(
      CatchUpCost cost, List<Exposure> exposures, Share target, Supplier<Optional<Tried>> remedy) {
    List<Exposure> exposed = exposures.stream().filter(Exposure::isExposed).toList();
    if (exposed.isEmpty() || !cost.losesMuchMore()) {
      return Optional.empty();
    }
    Optional<Duration> timeout =
        exposed.stream()
            .flatMap(it -> Stream.ofNullable(it.safeIdleTimeout()))
            .max(Comparator.naturalOrder());
    return Optional.of(
        new Finding(
            CODE,
            cost.lost() > target.complement().mostOf(cost.total())
                ? Finding.Severity.WARNING
                : Finding.Severity.INFO,
            "After a restart or in a reprocessing, %s, since %s."
                .formatted(cost.phrase(), cause(exposed).orElseThrow()),
            Stream.concat(
                    Stream.of(
                            "Keep a watermark for each partition, in the source, or give each partition a reader of its own.")
                        .filter(it -> exposed.stream().anyMatch(Exposure::afterSource)),
                    timeout
                        .map(
                            it ->
                                "Make the idle timeout at least "
                                    + Durations.format(it)
                                    + ", or remove it.")
                        .stream())
                .collect(joining(" ")),
            exposed.stream()
                .map(Exposure::table)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList(),
            List.of(
                "A reader takes a whole fetch from one partition before the next, so their event times draw up to %s apart."
                    .formatted(
                        Durations.roughlyUp(
                            ObjectUtils.max(cost.driftMs(), cost.openingDriftMs()))),
                cost.assumed()),
            new Cost(
                "Catching up, %s; live, %s."
                    .formatted(cost.phrase(), Words.number(cost.lostLive())),
                cost.lost(),
                null),
            remedy
                .get()
                .filter(
                    it -> it.cost().lost() < cost.lost() && it.cost().lostLive() <= cost.lostLive())
                .map(
                    it ->
                        new Cure(
                            it.setting(),
                            "In a replay of the backlog, "
                                + Cure.change(
                                    cost.unit().noun + "s " + cost.unit().fate,
                                    cost.lost(),
                                    it.cost().lost())
                                + ".",
                            it.before(),
                            it.after()))
                .orElse(null)));
  }

  static Optional<String> cause(List<Exposure> exposures) {
    return exposures.stream().anyMatch(Exposure::afterSource)
        ? Optional.of("the watermark is assigned after the source")
        : exposures.stream()
            .filter(Exposure::isExposed)
            .findAny()
            .map(it -> "a partition that waits its turn counts as idle");
  }
}
