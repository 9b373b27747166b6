package io.slackwater.analysis.tuning;

import io.slackwater.policy.AutoLag;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.time.WholeUnits;
import io.slackwater.window.LocalDays;
import io.slackwater.window.Sessions;
import io.slackwater.window.Sliding;
import io.slackwater.window.Tumbling;
import io.slackwater.window.WindowKind;
import java.time.Duration;
import java.util.ArrayList;

/** Settings for the engines that are configured in Java. */
final class JavaSnippets {
  private JavaSnippets() {}

  static Snippet dataStream(WindowKind windows, Policy policy) {
    Partitioning partitioning = policy.partitioning();
    var lines = new ArrayList<String>();
    if (partitioning.maxAhead() != null) {
      lines.add("// Flink has no max-ahead guard. Slackwater's FutureGuard.around adds one.");
    }
    if (!partitioning.interval().isZero()) {
      lines.add(
          "env.getConfig().setAutoWatermarkInterval(" + partitioning.interval().toMillis() + "L);");
    }
    String idleness =
        partitioning.idleTimeout() == null
            ? ""
            : "\n    .withIdleness(" + duration(partitioning.idleTimeout()) + ")";
    lines.add(strategy(windows, policy) + idleness + ";");
    lines.add("keyed.window(" + assigner(windows) + ")");
    if (!policy.allowedLateness().isZero()) {
      lines.add("    .allowedLateness(" + duration(policy.allowedLateness()) + ")");
    }
    lines.add("    .sideOutputLateData(lateTag);");
    return new Snippet("Flink DataStream", "java", String.join("\n", lines));
  }

  static Snippet kafkaStreams(WindowKind windows, Policy policy) {
    Duration size =
        windows instanceof Sliding sliding ? sliding.size() : ((Tumbling) windows).size();
    String advance =
        windows instanceof Sliding sliding
            ? "\n    .advanceBy(" + duration(sliding.slide()) + ")"
            : "";
    return new Snippet(
        "Kafka Streams",
        "java",
        "TimeWindows.ofSizeAndGrace(%s, %s)%s;"
            .formatted(duration(size), duration(policy.lag()), advance));
  }

  private static String strategy(WindowKind windows, Policy policy) {
    AutoLag auto = policy.auto();
    if (auto == null) {
      return "WatermarkStrategy.<Event>forBoundedOutOfOrderness(" + duration(policy.lag()) + ")";
    }
    Sliding all =
        windows instanceof Tumbling each
            ? new Sliding(each.size(), each.size(), each.offset())
            : (Sliding) windows;
    return "SelfTuningWatermarks.<Event>forTarget(\n        EventWindows.%s%s, %s, %s)%s"
        .formatted(
            windows.overlaps()
                ? "sliding(" + duration(all.size()) + ", " + duration(all.slide()) + ")"
                : "tumbling(" + duration(all.size()) + ")",
            all.offset().isZero() ? "" : ".withOffset(" + duration(all.offset()) + ")",
            auto.target().fraction().toPlainString(),
            duration(auto.maxLag()),
            policy.lag().isZero() ? "" : "\n    .withMinLag(" + duration(policy.lag()) + ")");
  }

  private static String assigner(WindowKind windows) {
    if (windows instanceof Tumbling tumbling) {
      return "TumblingEventTimeWindows.of(%s%s)"
          .formatted(duration(tumbling.size()), offset(tumbling.offset()));
    }
    if (windows instanceof Sliding sliding) {
      return "SlidingEventTimeWindows.of(\n        %s, %s%s)"
          .formatted(duration(sliding.size()), duration(sliding.slide()), offset(sliding.offset()));
    }
    if (windows instanceof LocalDays days) {
      return "new io.slackwater.window.LocalDays(%d, ZoneId.of(\"%s\")).assigner()"
          .formatted(days.days(), days.zone());
    }
    return "EventTimeSessionWindows.withGap(" + duration(((Sessions) windows).gap()) + ")";
  }

  private static String offset(Duration offset) {
    return offset.isZero() ? "" : ", " + duration(offset);
  }

  private static String duration(Duration duration) {
    if (duration.isZero()) {
      return "Duration.ZERO";
    }
    WholeUnits whole = WholeUnits.of(duration);
    return "Duration.of%s(%d%s)"
        .formatted(whole.unit(), whole.count(), whole.count() > Integer.MAX_VALUE ? "L" : "");
  }
}
