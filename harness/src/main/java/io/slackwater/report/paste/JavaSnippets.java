package io.slackwater.report.paste;

import static java.util.stream.Collectors.joining;

import io.slackwater.policy.AutoLag;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.time.Durations;
import io.slackwater.window.LocalDays;
import io.slackwater.window.Sessions;
import io.slackwater.window.Sliding;
import io.slackwater.window.Tumbling;
import io.slackwater.window.WindowKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Settings for the engines that are configured in Java. */
public final class JavaSnippets {
  private JavaSnippets() {}

  static Snippet dataStream(
      WindowKind windows,
      Policy policy,
      SpelledWaits waits,
      EventFields fields,
      @Nullable Duration maxDrift) {
    Partitioning partitioning = policy.partitioning();
    List<String> lines = comments(fields);
    if (policy.auto() != null || partitioning.maxAhead() != null) {
      lines.add("// Needs the slackwater-watermarks jar: import io.slackwater.strategy.*;");
    }
    if (windows instanceof LocalDays) {
      lines.add("// Needs the slackwater-jobs jar: Flink's own windows know no local days.");
    }
    if (policy.onLate() == OnLate.BACKFILL) {
      lines.add("// Flink has no backfill: what goes to lateTag stays out of the results.");
      lines.add("// The job file does backfill it, as was measured.");
    }
    if (!partitioning.interval().isZero()) {
      lines.add(
          "env.getConfig().setAutoWatermarkInterval(" + partitioning.interval().toMillis() + "L);");
    }
    lines.add("WatermarkStrategy<Event> watermarks =");
    lines.add(
        "    "
            + watermarks(windows, policy, waits.lag(), fields)
            + (maxDrift == null ? "" : "\n        " + alignment(maxDrift))
            + ";");
    if (partitioning.scope() == Partitioning.Scope.STREAM) {
      lines.add("env.fromSource(source, WatermarkStrategy.noWatermarks(), \"events\")");
      lines.add("    .assignTimestampsAndWatermarks(watermarks).setParallelism(1)");
    } else {
      lines.add("env.fromSource(source, watermarks, \"events\")");
    }
    if (!fields.key().isEmpty()) {
      String key = getters("event", fields.key());
      lines.add(
          "    .keyBy(event -> %s)"
              .formatted(fields.key().size() > 1 ? "Row.of(" + key + ")" : key));
    }
    lines.add(
        "    .window%s(%s)".formatted(fields.key().isEmpty() ? "All" : "", assigner(windows)));
    if (waits.lateness() != null) {
      lines.add("    .allowedLateness(" + waits.lateness() + ")");
    }
    if (policy.onLate() != OnLate.DROP) {
      lines.add("    .sideOutputLateData(lateTag)");
    }
    lines.add("    .aggregate(aggregate);");
    return new Snippet("Flink DataStream", Snippet.Language.JAVA, String.join("\n", lines));
  }

  /** The call on a strategy. */
  public static String alignment(Duration maxDrift) {
    return ".withWatermarkAlignment(\"events\", " + Durations.inJava(maxDrift) + ")";
  }

  static Snippet kafkaStreams(WindowKind windows, SpelledWaits waits, EventFields fields) {
    Sliding each = asSliding(windows);
    List<String> lines = comments(fields);
    lines.add(
        fields.time().isEmpty()
            ? "builder.stream(topic, consumed)"
            : "builder.stream(topic, consumed.withTimestampExtractor(\n        (record, partitionTime) -> %s))"
                .formatted(millis("((Event) record.value())", fields)));
    lines.add("    .groupByKey() // A new key would repartition, and mix the partitions' times.");
    lines.add(
        "    .windowedBy(TimeWindows.ofSizeAndGrace(%s, %s)%s)"
            .formatted(
                Durations.inJava(each.size()),
                waits.lag(),
                windows.overlaps()
                    ? "\n        .advanceBy(" + Durations.inJava(each.slide()) + ")"
                    : ""));
    lines.add("    .count();");
    return new Snippet("Kafka Streams", Snippet.Language.JAVA, String.join("\n", lines));
  }

  private static List<String> comments(EventFields fields) {
    var lines = new ArrayList<String>();
    fields.cautions().forEach(caution -> lines.add("// " + caution));
    if (fields.time().size() > 1) {
      lines.add("// epochMillis is yours to write: it reads the parts of the time.");
    }
    return lines;
  }

  private static String watermarks(
      WindowKind windows, Policy policy, String lag, EventFields fields) {
    Duration maxAhead = policy.partitioning().maxAhead();
    Duration idleTimeout = policy.partitioning().idleTimeout();
    String strategy = strategy(windows, policy, lag);
    var calls = new StringJoiner("\n        ");
    calls.add(
        maxAhead == null
            ? strategy
            : "FutureGuard.around(\n            %s,\n            %s)"
                .formatted(strategy, Durations.inJava(maxAhead)));
    if (!fields.time().isEmpty()) {
      calls.add(".withTimestampAssigner((event, kafkaTime) -> " + millis("event", fields) + ")");
    }
    if (idleTimeout != null) {
      calls.add(".withIdleness(" + Durations.inJava(idleTimeout) + ")");
    }
    return calls.toString();
  }

  /** A time that is no epoch number is taken to be an Instant. */
  private static String millis(String event, EventFields fields) {
    String time = getters(event, fields.time());
    if (fields.time().size() > 1) {
      return "epochMillis(" + time + ")";
    }
    return fields.unit() == null
        ? time + ".toEpochMilli()"
        : switch (fields.unit()) {
          case S -> "Math.round(" + time + " * 1000.0)";
          case SPREADSHEET -> "Math.round((" + time + " - 25_569) * 86_400_000.0)";
          case MS -> time;
          case US -> time + " / 1_000";
          case NS -> time + " / 1_000_000";
        };
  }

  private static String getters(String event, List<List<String>> paths) {
    return paths.stream()
        .map(path -> path.stream().map(JavaSnippets::getter).collect(joining(".", event + ".", "")))
        .collect(joining(", "));
  }

  // Only letters and digits, so that a tape's text cannot become code.
  private static String getter(String name) {
    return Stream.of(name.split("[^\\p{L}\\d]+", -1))
        .map(StringUtils::capitalize)
        .collect(joining("", "get", "()"));
  }

  private static String strategy(WindowKind windows, Policy policy, String lag) {
    AutoLag auto = policy.auto();
    if (auto == null) {
      return "WatermarkStrategy.<Event>forBoundedOutOfOrderness(" + lag + ")";
    }
    Sliding all = asSliding(windows);
    return "SelfTuningWatermarks.<Event>forTarget(\n            EventWindows.%s%s, %s, %s)%s"
        .formatted(
            windows.overlaps()
                ? "sliding("
                    + Durations.inJava(all.size())
                    + ", "
                    + Durations.inJava(all.slide())
                    + ")"
                : "tumbling(" + Durations.inJava(all.size()) + ")",
            all.offset().isZero() ? "" : ".withOffset(" + Durations.inJava(all.offset()) + ")",
            auto.target().fraction().toPlainString(),
            Durations.inJava(auto.maxLag()),
            policy.lag().isZero() ? "" : "\n        .withMinLag(" + lag + ")");
  }

  private static Sliding asSliding(WindowKind windows) {
    return windows instanceof Tumbling each
        ? new Sliding(each.size(), each.size(), each.offset())
        : (Sliding) windows;
  }

  private static String assigner(WindowKind windows) {
    if (windows instanceof Tumbling tumbling) {
      return "TumblingEventTimeWindows.of(%s%s)"
          .formatted(Durations.inJava(tumbling.size()), offset(tumbling.offset()));
    }
    if (windows instanceof Sliding sliding) {
      return "SlidingEventTimeWindows.of(%s, %s%s)"
          .formatted(
              Durations.inJava(sliding.size()),
              Durations.inJava(sliding.slide()),
              offset(sliding.offset()));
    }
    if (windows instanceof LocalDays days) {
      return "new io.slackwater.window.LocalDays(%d, ZoneId.of(\"%s\")).assigner()"
          .formatted(days.days(), days.zone());
    }
    return "EventTimeSessionWindows.withGap(" + Durations.inJava(((Sessions) windows).gap()) + ")";
  }

  private static String offset(Duration offset) {
    return offset.isZero() ? "" : ", " + Durations.inJava(offset);
  }
}
