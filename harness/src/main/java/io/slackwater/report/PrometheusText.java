package io.slackwater.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.freshness.Freshness;
import io.slackwater.freshness.FeedStatus;
import io.slackwater.message.Printable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes freshness in Prometheus's text format. A figure that is not known has no sample. */
public final class PrometheusText {
  private record Gauge(String name, String help, Function<FeedStatus, Optional<String>> value) {}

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
