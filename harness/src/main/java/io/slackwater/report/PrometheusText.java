package io.slackwater.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.freshness.Freshness;
import io.slackwater.analysis.live.JobDiagnosis;
import io.slackwater.analysis.live.LiveDiagnosis;
import io.slackwater.analysis.live.LiveFinding;
import io.slackwater.analysis.live.OperatorView;
import io.slackwater.analysis.status.Status;
import io.slackwater.freshness.FeedStatus;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.profile.LagProfile;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes freshness, status and the state of running jobs in Prometheus's text format. A figure that
 * is not known has no sample.
 */
public final class PrometheusText {
  private record Gauge(String name, String help, Function<FeedStatus, Optional<String>> value) {}

  private record Sample(String name, String help, Optional<String> value) {}

  private record Series(String moreLabels, Optional<String> value) {}

  private static final List<Gauge> GAUGES =
      List.of(
          new Gauge(
              "age_seconds", "Time since the feed's newest event.", feed -> seconds(feed.ageMs())),
          new Gauge(
              "watermark_timestamp_seconds",
              "The feed's greatest event time.",
              feed ->
                  Optional.ofNullable(feed.watermark())
                      .map(Instant::toEpochMilli)
                      .flatMap(PrometheusText::seconds)),
          new Gauge(
              "expected_interval_seconds",
              "How often the feed should speak.",
              feed -> seconds(feed.expectedIntervalMs())),
          new Gauge("alarm", "1 if the feed is stale.", feed -> flag(feed.alarm())),
          new Gauge(
              "unknown",
              "1 if the feed has too little history to judge.",
              feed -> flag(feed.status() == FeedStatus.Status.UNKNOWN)));

  private PrometheusText() {}

  public static void write(Freshness freshness, OutputStream stream) throws IOException {
    Writer out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
    for (Gauge gauge : GAUGES) {
      String name = "slackwater_feed_" + gauge.name();
      header(out, name, gauge.help());
      for (FeedStatus feed : freshness.feeds()) {
        Optional<String> value = gauge.value().apply(feed);
        if (value.isPresent()) {
          out.write(name + "{feed=\"" + label(feed.name()) + "\"} " + value.get() + "\n");
        }
      }
    }
    moment(out, "freshness_checked", "When the ages were measured.", freshness.now());
    moment(
        out, "tape_first_event", "The tape's least event time.", freshness.tape().firstEventTime());
    moment(
        out,
        "tape_last_event",
        "The tape's greatest event time.",
        freshness.tape().lastEventTime());
    out.flush();
  }

  public static void write(Status status, OutputStream stream) throws IOException {
    Writer out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
    // Prometheus keeps "job" for its own use.
    String job = "name=\"" + label(Objects.requireNonNullElse(status.job(), "")) + "\"";
    LagProfile.Counts totals = status.totals();
    Long neededMillis = status.recommended() == null ? null : status.recommended().lagMs();
    for (Sample sample :
        List.of(
            new Sample(
                "received", "Events, once for each of their windows.", count(totals.received())),
            new Sample(
                "accepted",
                "Those that came before their window closed.",
                count(totals.accepted())),
            new Sample("corrected", "Those that corrected it.", count(totals.corrected())),
            new Sample("late", "Those that it refused.", count(totals.late())),
            new Sample("lost", "The late ones that were not backfilled.", count(totals.lost())),
            new Sample("target_met", "1 if enough were accepted.", flag(status.targetMet())),
            new Sample("lag_seconds", "The job's fixed lag.", seconds(status.lagMs())),
            new Sample(
                "needed_lag_seconds",
                "The least lag that meets the target.",
                seconds(neededMillis)),
            new Sample(
                "profile_age_seconds",
                "Time since the newest profile.",
                seconds(status.newestProfileAgeMs())),
            new Sample("silent", "1 if the job's profiles are overdue.", flag(status.silent())),
            new Sample("stale_feeds", "Feeds in alarm.", count(status.staleFeeds().size())))) {
      String name = "slackwater_status_" + sample.name();
      header(out, name, sample.help());
      if (sample.value().isPresent()) {
        out.write(name + "{" + job + "} " + sample.value().get() + "\n");
      }
    }
    String name = "slackwater_status_source_late";
    header(out, name, "Late events of the sources that have most, at least.");
    for (LagProfile.LateSource source : status.sources()) {
      out.write(
          "%s{%s,source=\"%s\"} %s\n".formatted(name, job, label(source.name()), source.late()));
    }
    out.flush();
  }

  public static void write(LiveDiagnosis diagnosis, OutputStream stream) throws IOException {
    Writer out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
    List<JobDiagnosis> jobs = diagnosis.jobs();
    ofJobs(
        out,
        jobs,
        "healthy",
        "1 if the job has no error and no warning.",
        job ->
            job.status() == JobDiagnosis.Status.UNKNOWN
                ? Stream.empty()
                : Stream.of(new Series("", flag(job.status() != JobDiagnosis.Status.FAULTY))));
    ofJobs(
        out,
        jobs,
        "unknown",
        "1 if the job could not be judged.",
        job -> Stream.of(new Series("", flag(job.status() == JobDiagnosis.Status.UNKNOWN))));
    ofJobs(
        out,
        jobs,
        "findings",
        "Findings with this code and severity.",
        job ->
            job.findings().stream()
                .map(LiveFinding::finding)
                .map(
                    it ->
                        ",code=\"%s\",severity=\"%s\""
                            .formatted(it.code(), Words.of(it.severity())))
                .collect(groupingBy(labels -> labels, TreeMap::new, counting()))
                .entrySet()
                .stream()
                .map(it -> new Series(it.getKey(), count(it.getValue()))));
    ofJobs(
        out,
        jobs,
        "watermark_timestamp_seconds",
        "The operator's watermark.",
        ofOperators(it -> it.watermark() == null ? null : it.watermark().toEpochMilli()));
    ofJobs(
        out,
        jobs,
        "watermark_age_seconds",
        "How far it trails the cluster's clock.",
        ofOperators(OperatorView::ageMs));
    moment(out, "doctor_checked", "When the jobs were judged.", diagnosis.checkedAt());
    out.flush();
  }

  /** Names can repeat, so each series has ids too. */
  private static void ofJobs(
      Writer out,
      List<JobDiagnosis> jobs,
      String what,
      String help,
      Function<JobDiagnosis, Stream<Series>> series)
      throws IOException {
    String name = "slackwater_doctor_" + what;
    header(out, name, help);
    for (JobDiagnosis job : jobs) {
      for (Series each : series.apply(job).filter(it -> it.value().isPresent()).toList()) {
        out.write(
            "%s{name=\"%s\",job_id=\"%s\"%s} %s\n"
                .formatted(
                    name,
                    label(job.name()),
                    label(job.id()),
                    each.moreLabels(),
                    each.value().orElseThrow()));
      }
    }
  }

  private static Function<JobDiagnosis, Stream<Series>> ofOperators(
      Function<OperatorView, @Nullable Long> millis) {
    return job ->
        job.operators().stream()
            .map(
                it ->
                    new Series(
                        ",operator=\"%s\",operator_id=\"%s\""
                            .formatted(label(it.name()), label(it.id())),
                        seconds(millis.apply(it))));
  }

  private static Optional<String> count(long number) {
    return Optional.of(Long.toString(number));
  }

  private static void moment(Writer out, String what, String help, Instant instant)
      throws IOException {
    String name = "slackwater_" + what + "_timestamp_seconds";
    header(out, name, help);
    out.write(name + " " + seconds(instant.toEpochMilli()).orElseThrow() + "\n");
  }

  private static void header(Writer out, String name, String help) throws IOException {
    out.write("# HELP " + name + " " + help + "\n# TYPE " + name + " gauge\n");
  }

  /**
   * The format has escapes only for a backslash, a quote and a line feed, so other control
   * characters are spelled out as text first.
   */
  private static String label(String text) {
    return Arrays.stream(text.split("\n", -1))
        .map(line -> Printable.of(line).replace("\\", "\\\\").replace("\"", "\\\""))
        .collect(joining("\\n"));
  }

  private static Optional<String> seconds(@Nullable Long millis) {
    return Optional.ofNullable(millis)
        .map(each -> BigDecimal.valueOf(each, 3).stripTrailingZeros().toPlainString());
  }

  private static Optional<String> flag(boolean on) {
    return Optional.of(on ? "1" : "0");
  }
}
