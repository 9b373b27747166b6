package io.slackwater.report;

import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.live.JobDiagnosis;
import io.slackwater.analysis.live.LiveDiagnosis;
import io.slackwater.analysis.live.LiveFinding;
import io.slackwater.analysis.live.OperatorView;
import io.slackwater.finding.Finding;
import io.slackwater.message.Words;
import io.slackwater.report.Block.Style;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Renders {@code doctor} for the jobs of a cluster. */
public record LiveReport(LiveDiagnosis document) implements Report {
  private record Row(JobDiagnosis job, Finding finding) {}

  @Override
  public List<Block> page() {
    var page = new ArrayList<Block>();
    if (document.jobs().size() > 1) {
      page.add(Style.HEADLINE.of(document.conclusion()));
    }
    for (JobDiagnosis job : document.jobs()) {
      page.add(Style.HEADLINE.of(job.conclusion()));
      job.warnings().forEach(warning -> page.add(Style.WARNING.of(warning)));
      job.findings().forEach(finding -> page.addAll(blocks(finding, job)));
      page.add(graph(job.operators()));
      page.add(Style.FOOTNOTE.of("Job %s is %s.".formatted(job.id(), job.state())));
    }
    page.add(
        Style.PARAGRAPH.of(
            "Watched %s for %s, until %s UTC."
                .formatted(
                    document.cluster(),
                    Times.span(document.watchedMs()),
                    seconds(document.checkedAt()))));
    return page;
  }

  @Override
  public Table sheet() {
    return Table.of(
            document.jobs().stream()
                .flatMap(job -> job.findings().stream().map(it -> new Row(job, it.finding())))
                .toList())
        .text("job_id", row -> row.job().id())
        .text("job", row -> row.job().name())
        .text("code", row -> row.finding().code())
        .plain("severity", row -> row.finding().severity())
        .text("message", row -> row.finding().message())
        .text("culprits", row -> String.join(" | ", row.finding().culprits()))
        .text("evidence", row -> String.join(" ", row.finding().evidence()))
        .text("advice", row -> row.finding().advice())
        .build();
  }

  private static List<Block> blocks(LiveFinding live, JobDiagnosis job) {
    Finding finding = live.finding();
    var blocks = new ArrayList<Block>();
    blocks.add(Style.HEADING.of(Words.of(finding.severity()) + ": " + finding.code()));
    if (!finding.message().equals(job.conclusion())) {
      blocks.add(Style.PARAGRAPH.of(finding.message()));
    }
    blocks.add(Style.FOOTNOTE.of("Evidence: " + String.join(" ", finding.evidence())));
    blocks.add(Style.PARAGRAPH.of("Cost: " + finding.cost().text()));
    blocks.add(Style.PARAGRAPH.of("Cure: " + finding.advice()));
    if (!live.commands().isEmpty()) {
      blocks.add(Style.PARAGRAPH.of("To try it on a tape, with your own brokers, lag and files:"));
      blocks.add(new Block.Code("sh", String.join("\n", live.commands())));
    }
    return blocks;
  }

  private static Table graph(List<OperatorView> operators) {
    List<String> ids = operators.stream().map(OperatorView::id).toList();
    return Table.of(operators)
        .figure("#", it -> Integer.toString(ids.indexOf(it.id()) + 1))
        .text("Operator", OperatorView::name)
        .figure(
            "From",
            it -> it.inputs().stream().map(id -> "" + (ids.indexOf(id) + 1)).collect(joining(",")))
        .figure(
            "Tasks",
            it ->
                Words.number(it.parallelism())
                    + (it.idleTasks() == 0 ? "" : " (" + Words.number(it.idleTasks()) + " idle)"))
        .figure("Records", it -> it.records() == null ? Table.NO_DATA : Words.number(it.records()))
        .figure(
            "Watermark",
            it ->
                it.finished()
                    ? "finished"
                    : it.watermark() == null ? "none" : seconds(it.watermark()))
        .figure(
            "Age",
            it ->
                it.ageMs() != null && it.ageMs() < 0
                    ? Times.span(-it.ageMs()) + " ahead"
                    : Times.span(it.ageMs()))
        .build();
  }

  private static String seconds(Instant instant) {
    return Instants.readable(instant.truncatedTo(ChronoUnit.SECONDS));
  }
}
