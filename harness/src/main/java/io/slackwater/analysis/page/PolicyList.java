package io.slackwater.analysis.page;

import io.slackwater.analysis.compare.Comparison;
import io.slackwater.analysis.tuning.Tuning;
import io.slackwater.scenario.NamedPolicy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The policies that a part of the page shows.
 *
 * @param all the baseline first
 * @param focus the one that the conclusion sets against the baseline, or the baseline itself
 */
record PolicyList(List<ListedPolicy> all, ListedPolicy focus) {
  static PolicyList of(Comparison comparison) {
    return of(comparison, 0, comparison.focus(), place -> List.of());
  }

  /**
   * Sets the recommendation, or else the longest wait allowed, against the present lag, or else
   * against no wait at all.
   */
  static PolicyList of(Tuning tuning) {
    List<NamedPolicy> policies = tuning.comparison().experiment().policies();
    IntFunction<List<Tuning.Purpose>> purposes =
        place ->
            place < tuning.candidates().size() ? tuning.candidates().get(place).roles() : List.of();
    int advised = tuning.advised() == null ? -1 : tuning.placeOf(tuning.advised().choice());
    int baseline =
        IntStream.range(0, policies.size())
            .filter(place -> tuning.goal().isPresentLag(policies.get(place).policy()))
            .findFirst()
            .orElse(0);
    int focus =
        IntStream.range(0, policies.size())
            .filter(
                place ->
                    place == advised || purposes.apply(place).contains(Tuning.Purpose.MAX_WAIT))
            .findFirst()
            .orElse(baseline);
    return of(
        tuning.comparison(),
        baseline,
        focus,
        place ->
            Stream.of(
                    Stream.of("present")
                        .filter(it -> tuning.goal().isPresentLag(policies.get(place).policy())),
                    inWords(purposes.apply(place)),
                    Stream.of("recommended").filter(it -> place == advised))
                .flatMap(Function.identity())
                .toList());
  }

  private static PolicyList of(
      Comparison comparison, int baseline, int focus, IntFunction<List<String>> roles) {
    var all = new ArrayList<ListedPolicy>();
    for (Comparison.Entry entry : comparison.policies()) {
      int place = all.size();
      all.add(
          place == baseline ? 0 : place,
          new ListedPolicy(
              place, comparison.experiment().policies().get(place), entry, roles.apply(place)));
    }
    ListedPolicy focused =
        all.stream().filter(each -> each.place() == focus).findFirst().orElseThrow();
    return new PolicyList(all, focused).renumbered();
  }

  ListedPolicy baseline() {
    return all.get(0);
  }

  /** Of the baseline and the focus, the one that stalls, or under which more events miss. */
  ListedPolicy harshest() {
    if (focus.stalled() != baseline().stalled()) {
      return focus.stalled() ? focus : baseline();
    }
    return focus.totals().accepted() < baseline().totals().accepted() ? focus : baseline();
  }

  /**
   * The baseline, the focus, one that tunes itself, and others evenly spread, up to {@code most}.
   */
  PolicyList atMost(int most) {
    Set<Integer> kept = new HashSet<>(List.of(baseline().place(), focus.place()));
    all.stream()
        .filter(each -> each.policy().auto() != null)
        .limit(1)
        .forEach(each -> kept.add(each.place()));
    List<ListedPolicy> others = all.stream().filter(each -> !kept.contains(each.place())).toList();
    int room = Math.min(others.size(), most - kept.size());
    for (long i = 1; i <= room; i++) {
      kept.add(others.get((int) (i * others.size() / room) - 1).place());
    }
    return new PolicyList(all.stream().filter(each -> kept.contains(each.place())).toList(), focus);
  }

  /** The same policies, with no gaps between their places. */
  PolicyList renumbered() {
    int focusPlace = all.stream().map(ListedPolicy::place).toList().indexOf(focus.place());
    return new PolicyList(
        IntStream.range(0, all.size()).mapToObj(place -> all.get(place).at(place)).toList(),
        focus.at(focusPlace));
  }

  private static Stream<String> inWords(List<Tuning.Purpose> purposes) {
    return purposes.stream()
        .map(
            purpose ->
                switch (purpose) {
                  case ROUNDED -> "";
                  case RECOMMENDED -> "least that will do";
                  case MAX_WAIT -> "longest allowed";
                  case PERCENTILE_RULE -> "percentile rule";
                })
        .filter(words -> !words.isEmpty());
  }
}
