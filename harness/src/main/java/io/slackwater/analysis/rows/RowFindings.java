package io.slackwater.analysis.rows;

import io.slackwater.analysis.Conclusion;
import io.slackwater.finding.Cost;
import io.slackwater.finding.Finding;
import io.slackwater.finding.Terms;
import io.slackwater.finding.UnalignedFinding;
import io.slackwater.finding.Verdict;
import io.slackwater.rows.JobFacts;
import io.slackwater.rows.OutputRows;
import io.slackwater.rows.RowReplay;
import io.slackwater.rows.Truth;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What is the matter with a user's query, other than its lag. */
final class RowFindings {
  static final String WATERMARK_UNUSED = "watermark-unused";
  static final String CHECK_THE_FIELDS =
      "Do the tape's fields have the names of the table's columns, and does any record pass the job's filters and joins?";

  private RowFindings() {}

  /** What keeps one run from publishing. */
  static List<Finding> ofRun(List<Truth> truth, List<OutputRows> published, Terms terms) {
    if (truth.stream().allMatch(each -> each.output().rows().isEmpty())) {
      return List.of(
          finding(
              Verdict.NOTHING_PUBLISHED,
              Finding.Severity.ERROR,
              "The job gives no rows, even with nothing late, so no lag was put to the test.",
              CHECK_THE_FIELDS,
              "No record reached a sink."));
    }
    List<Finding> findings =
        published.stream()
            .filter(output -> output.headway().pending() > 0)
            .flatMap(
                output ->
                    Verdict.on(output.headway(), terms).stream()
                        .map(
                            finding ->
                                published.size() == 1
                                    ? finding
                                    : finding.about("For " + output.name())))
            .toList();
    boolean someWindowClosed =
        published.stream().anyMatch(output -> output.headway().closedAWindow());
    return someWindowClosed ? Verdict.excusingOpenWindows(findings) : findings;
  }

  /**
   * Those of the job, of these runs and of its sources, the most severe first, and one for each
   * fault.
   */
  static List<Finding> of(RowReplay query, List<Finding> ofRuns, List<Finding> ofSources) {
    JobFacts facts = query.facts();
    boolean unused = !facts.usesWatermark() && ofRuns.isEmpty();
    var faults = new HashSet<List<Object>>();
    return Stream.of(
            ofRuns.stream(),
            ofSources.stream(),
            facts.unaligned().stream().map(UnalignedFinding::of),
            Stream.of(facts).filter(it -> unused).map(RowFindings::watermarkUnused))
        .flatMap(Function.identity())
        .sorted(Comparator.comparing(Finding::severity).reversed())
        .filter(
            finding ->
                ofSources.contains(finding)
                    || faults.add(List.of(finding.code(), finding.culprits())))
        .toList();
  }

  /**
   * Opens with the gravest finding that makes the figures misleading, unless one leaves none to
   * give.
   */
  static Conclusion ledByDistortion(
      Conclusion conclusion, List<Finding> findings, List<Finding> ofSources) {
    return findings.stream()
        .filter(
            it ->
                Verdict.blocker(findings).isEmpty()
                    && (ofSources.contains(it) || it.code().equals(UnalignedFinding.CODE)))
        .findFirst()
        .map(it -> conclusion.ledBy("A fault distorts this answer (%s).".formatted(it.code())))
        .orElse(conclusion);
  }

  private static Finding watermarkUnused(JobFacts facts) {
    return facts.keepsStateForever()
        ? finding(
            WATERMARK_UNUSED,
            Finding.Severity.WARNING,
            "No operator waits for the watermark, so no lag matters, and the job's state grows without end.",
            "For a window aggregate, group by both window_start and window_end. Otherwise SET 'table.exec.state.ttl'.",
            "No event-time timer fired, and the plan has state with no time to live.")
        : finding(
            WATERMARK_UNUSED,
            Finding.Severity.INFO,
            "No operator waits for the watermark, so no lag matters.",
            "No record can be late for this job.",
            "No event-time timer fired.");
  }

  private static Finding finding(
      String code, Finding.Severity severity, String message, String advice, String evidence) {
    return new Finding(
        code,
        severity,
        message,
        advice,
        List.of(),
        List.of(evidence),
        new Cost("No row is lost as late.", 0, null),
        null);
  }
}
