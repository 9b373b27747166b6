package io.slackwater.analysis;

import io.slackwater.message.Words;
import io.slackwater.replay.Basis;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.TapeSummary;
import io.slackwater.replay.ValueFates;
import java.util.ArrayList;
import java.util.List;

/** Sentences on what is missing from the results, which every verdict ends with. */
public final class Losses {
  private Losses() {}

  /** What a count of late events leaves unsaid. {@code under} may name the policy. */
  public static List<String> of(String under, Outcome outcome, Basis basis) {
    var sentences = new ArrayList<String>();
    Fates totals = outcome.totals();
    ValueFates value = outcome.value();
    if (totals.backfilled() > 0) {
      sentences.add(
          "%s repairs %s of the %s late, so %s lost."
              .formatted(
                  under.isEmpty() ? "Backfill" : "With " + under + ", backfill",
                  Words.number(totals.backfilled()),
                  Words.number(totals.late()),
                  totals.lost() == 0
                      ? "none is"
                      : Words.number(totals.lost()) + (totals.lost() == 1 ? " is" : " are")));
    }
    if (value != null && value.absoluteLost().signum() > 0) {
      sentences.add(
          "%s is lost is worth %s (%s of the value)."
              .formatted(
                  under.isEmpty() ? "What" : "With " + under + ", what",
                  value.lostAmount(),
                  value.lostShare()));
    }
    sentences.addAll(worstHit(outcome, basis));
    return sentences;
  }

  /** A sentence if the basis holds for each part of the stream, and one of them loses anything. */
  public static List<String> worstHit(Outcome outcome, Basis basis) {
    return outcome.each().stream()
        .limit(1)
        .filter(worst -> worst.lost().signum() > 0)
        .map(
            worst ->
                "The worst hit is %s, with %s of its %s lost."
                    .formatted(
                        basis.name(worst.name()),
                        Words.percent(worst.lost(), worst.received()),
                        basis.byValue() ? "value" : "events"))
        .toList();
  }

  /** {@code tape} opens the sentence. */
  public static String truncated(String tape) {
    return tape + " is truncated, so these figures cover only what came before the break.";
  }

  /** A sentence if any record was rejected. */
  public static List<String> rejected(TapeSummary tape) {
    long records = tape.events() + tape.rejected();
    return tape.rejected() == 0
        ? List.of()
        : List.of(
            "%s of %s (%s) could not be read, and %s in no window."
                .formatted(
                    Words.number(tape.rejected()),
                    Words.count(records, "record"),
                    Words.percent(tape.rejected(), records),
                    tape.rejected() == 1 ? "is" : "are"));
  }
}
