package io.slackwater.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.freshness.Freshness;
import io.slackwater.analysis.status.Status;
import io.slackwater.freshness.FeedStatus;
import io.slackwater.message.Printable;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes freshness and status in Prometheus's text format. A figure that is not known has no
 * sample.
 */
public final class PrometheusText {
  private record Gauge(String name, String help, Function<FeedStatus, Optional<String>> value) {}

  private record Sample(String name, String help, Optional<String> value) {}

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
