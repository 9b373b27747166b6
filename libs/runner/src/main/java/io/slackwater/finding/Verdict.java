package io.slackwater.finding;

import static java.util.stream.Collectors.joining;

import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Whether a job publishes, for every command and for the test kit. One that does not loses nothing,
 * and so would otherwise meet any budget.
 */
public final class Verdict {
  public static final String STALLED_PARTITION = "stalled-partition";
  public static final String NOTHING_PUBLISHED = "nothing-published";
  public static final String STALLED_INPUT = "stalled-input";
  public static final String SPARE_READER = "spare-reader";
  public static final String NO_WATERMARKS = "no-watermarks";

  public static final Set<String> BLOCKING =
      Set.of(STALLED_PARTITION, STALLED_INPUT, SPARE_READER, NO_WATERMARKS, NOTHING_PUBLISHED);

  private static final int MOST_NAMED = 5;

  private final Headway headway;
  private final Terms terms;

  private Verdict(Headway headway, Terms terms) {
    this.headway = headway;
    this.terms = terms;
  }

  /** One finding for each thing that holds the job up, or else one if it has published nothing. */
  public static List<Finding> on(Headway headway, Terms terms) {
    var verdict = new Verdict(headway, terms);
    if (headway.holdups().isEmpty() && headway.isUnstarted()) {
      return List.of(verdict.nothingPublished());
    }
    return headway.holdups().stream().map(verdict::of).toList();
  }

  /**
   * The same, where a window that never closed only calls for a longer tape: another output's did
   * close, or this one does with a shorter lag.
   */
  public static List<Finding> excusingOpenWindows(List<Finding> findings) {
    return findings.stream()
        .map(it -> it.code().equals(NOTHING_PUBLISHED) ? it.asWarning() : it)
        .toList();
  }

  public static Optional<Finding> blocker(List<Finding> findings) {
    return findings.stream().filter(Finding::blocks).findFirst();
  }

  private Finding of(Holdup holdup) {
    String source = Printable.shortened(holdup.source(), 60);
    String ofSource = source.isEmpty() ? "" : " of " + source;
    List<String> culprits = source.isEmpty() ? List.of() : List.of(holdup.source());
    String letGo = "Try " + terms.idleness + ".";
    if (holdup instanceof Holdup.SilentPartitions silent) {
      List<String> names = silent.partitions();
      return held(
          STALLED_PARTITION,
          "%s partition%s %s%s%s"
              .formatted(
                  silent.crawl() ? "The slow clock of" : "Silent",
                  names.size() == 1 ? "" : "s",
                  names.stream()
                      .limit(MOST_NAMED)
                      .map(name -> Printable.shortened(name, 40))
                      .collect(joining(", ")),
                  names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "",
                  ofSource),
          silent.crawl()
              ? "Its event times hardly move. Check what its producer stamps them with."
              : letGo,
          names);
    }
    if (holdup instanceof Holdup.SpareReaders spare) {
      return held(
          SPARE_READER,
          "%s of the %s readers%s %s no partition, which"
              .formatted(
                  Words.number(spare.spare()),
                  Words.number(spare.readers()),
                  ofSource,
                  spare.spare() == 1 ? "has" : "have"),
          "Read with at most %s, or try %s."
              .formatted(Words.count(spare.readers() - spare.spare(), "task"), terms.idleness),
          culprits);
    }
    if (holdup instanceof Holdup.QuietInput) {
      return held(STALLED_INPUT, "The quiet input " + source, letGo, culprits);
    }
    return finding(
        NO_WATERMARKS,
        Finding.Severity.ERROR,
        "No watermark ever came%s: %s."
            .formatted(source.isEmpty() ? "" : " from " + source, pending()),
        terms.forWatermarks,
        culprits);
  }

  private Finding held(String code, String cause, String advice, List<String> culprits) {
    boolean stalls = headway.isMostlyPending();
    return finding(
        code,
        stalls ? Finding.Severity.ERROR : Finding.Severity.WARNING,
        "%s %s the watermark: %s.".formatted(cause, stalls ? "stalled" : "held back", pending()),
        advice,
        culprits);
  }

  private Finding nothingPublished() {
    return finding(
        NOTHING_PUBLISHED,
        Finding.Severity.ERROR,
        "No window closed before the tape ended, so no lag was put to the test.",
        "Record a tape that is longer than the window and the lag together, or shorten the lag.",
        List.of());
  }

  private Finding finding(
      String code,
      Finding.Severity severity,
      String message,
      String advice,
      List<String> culprits) {
    return new Finding(
        code,
        severity,
        message,
        advice,
        culprits,
        List.of("At the tape's end, " + pending() + "."),
        new Cost(
            Words.count(headway.pending(), terms.noun) + " would not have been published yet.",
            headway.pending(),
            null),
        null);
  }

  private String pending() {
    return "%s of %s %s still pending"
        .formatted(
            Words.number(headway.pending()),
            Words.count(headway.done() + headway.pending(), terms.noun),
            headway.pending() == 1 ? "is" : "are");
  }
}
