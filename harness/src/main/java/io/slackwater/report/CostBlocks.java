package io.slackwater.report;

import io.slackwater.analysis.compare.Baseline;
import io.slackwater.analysis.compare.Comparison;
import io.slackwater.event.Role;
import io.slackwater.message.Words;
import io.slackwater.replay.Basis;
import io.slackwater.replay.PartAmounts;
import io.slackwater.replay.TapeSummary;
import io.slackwater.report.Block.Style;
import io.slackwater.time.Instants;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The parts of a comparison's page that say who loses what, and what has changed. */
record CostBlocks(Comparison document) {
  private static final int MOST_PARTS = 10;

  /** Under the policy that loses most. */
  List<Block> each() {
    return each(
        Collections.max(
            document.policies(), Comparator.comparingLong(entry -> entry.totals().lost())));
  }

  /** Empty unless the basis holds for each key, source or partition. */
  List<Block> each(Comparison.Entry policy) {
    Basis basis = document.experiment().basis();
    if (basis.each() == null) {
      return List.of();
    }
    List<PartAmounts.Part> parts = policy.each().stream().limit(MOST_PARTS).toList();
    int scale =
        parts.stream()
            .mapToInt(part -> Math.max(part.received().scale(), part.lost().scale()))
            .reduce(0, Math::max);
    return List.of(
        Style.HEADING.of(
            "Each %s by its own share of %s lost, under %s"
                .formatted(
                    Words.of(basis.each()),
                    basis.byValue() ? "value" : "events",
                    policy.policy().name())),
        Table.of(parts)
            .text("Who", part -> basis.name(part.name()))
            .figure(
                basis.byValue() ? "Gross value" : "Received",
                part -> Words.amount(part.received().setScale(scale)))
            .figure(
                basis.byValue() ? "Value lost" : "Events lost",
                part -> Words.amount(part.lost().setScale(scale)))
            .figure(
                "Share",
                part -> Words.percent(part.lost(), part.received(), document.limit().fraction()))
            .build(),
        Style.FOOTNOTE.of(
            basis.byValue()
                ? "Gross amounts count a refund as much as a sale, so that neither hides the other."
                : "Events that backfill repairs are not lost."));
  }

  List<Block> baseline() {
    Baseline earlier = document.baseline();
    if (earlier == null) {
      return List.of();
    }
    List<Integer> rows = IntStream.range(0, earlier.policies().size()).boxed().toList();
    var blocks = new ArrayList<Block>();
    blocks.add(Style.HEADING.of("Against the baseline tape"));
    blocks.add(
        Table.of(rows)
            .text("Policy", i -> earlier.policies().get(i).name())
            .figure(
                "Late",
                i ->
                    change(
                        earlier,
                        i,
                        all -> Words.percent(all.counts().late(), all.counts().received())))
            .figure(
                "Events lost",
                i ->
                    change(
                        earlier,
                        i,
                        all -> Words.percent(all.counts().lost(), all.counts().received())))
            .when(
                document.tape().layout().has(Role.VALUE),
                table ->
                    table.figure(
                        "Value lost",
                        i ->
                            change(
                                earlier,
                                i,
                                all ->
                                    all.value() == null ? Table.NO_DATA : all.value().lostShare())))
            .build());
    TapeSummary tape = earlier.tape();
    blocks.add(
        Style.FOOTNOTE.of(
            "The baseline is %s: %s, %s rejected, from %s to %s."
                .formatted(
                    String.join(", ", tape.files()),
                    Words.count(tape.events(), "event"),
                    Words.number(tape.rejected()),
                    Instants.readable(tape.firstEventTime()),
                    Instants.readable(tape.lastEventTime()))));
    if (!earlier.sources().isEmpty()) {
      blocks.add(
          Style.HEADING.of("Sources that changed, under " + earlier.policies().get(0).name()));
      blocks.add(
          Table.of(earlier.sources())
              .text("Source", Baseline.SourceChange::name)
              .figure("Late before", source -> late(source.before()))
              .figure("Late now", source -> late(source.now()))
              .build());
    }
    return blocks;
  }

  private String change(Baseline earlier, int policy, Function<Comparison.Totals, String> figure) {
    return figure.apply(earlier.policies().get(policy).totals())
        + " → "
        + figure.apply(document.policies().get(policy).figures());
  }

  private static String late(Baseline.Counts counts) {
    return counts.received() == 0
        ? "no events"
        : "%s of %s (%s)"
            .formatted(
                Words.number(counts.late()),
                Words.number(counts.received()),
                Words.percent(counts.late(), counts.received()));
  }
}
