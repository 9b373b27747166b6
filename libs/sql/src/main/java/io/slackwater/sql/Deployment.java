package io.slackwater.sql;

import io.slackwater.message.Printable;
import io.slackwater.message.Suggestions;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.PolicySettings;
import io.slackwater.policy.Readers;
import io.slackwater.runner.SourceSetup;
import io.slackwater.runner.seam.JobCapture;
import io.slackwater.settings.Settings;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.tape.backlog.Fetching;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.factories.FactoryUtil;

/** How a cluster would run the script's queries, by its settings so far and the command's flags. */
final class Deployment {
  /** The settings that the replay follows itself, and does not pass to Flink's planner. */
  static final List<ConfigOption<?>> OPTIONS =
      List.of(
          CoreOptions.DEFAULT_PARALLELISM,
          ExecutionConfigOptions.TABLE_EXEC_RESOURCE_DEFAULT_PARALLELISM,
          PipelineOptions.AUTO_WATERMARK_INTERVAL,
          CheckpointingOptions.CHECKPOINTING_INTERVAL);

  /** Those known to implement SupportsWatermarkPushDown. Any other gets the stricter reading. */
  private static final Set<String> WATERMARK_EACH_PARTITION =
      Set.of("kafka", "upsert-kafka", "dynamic-kafka", "confluent", "pulsar", "paimon", "fluss");

  private static final String WATERMARK_OPTION = "scan.watermark.";
  private static final List<String> WATERMARK_OPTIONS =
      Stream.<ConfigOption<?>>of(
              FactoryUtil.SOURCE_IDLE_TIMEOUT,
              FactoryUtil.WATERMARK_EMIT_STRATEGY,
              FactoryUtil.WATERMARK_ALIGNMENT_GROUP,
              FactoryUtil.WATERMARK_ALIGNMENT_MAX_DRIFT,
              FactoryUtil.WATERMARK_ALIGNMENT_UPDATE_INTERVAL)
          .map(ConfigOption::key)
          .toList();

  private static final Set<String> FETCH_OPTIONS =
      Set.of("properties." + Fetching.FETCH_BYTES, "properties." + Fetching.POLL_RECORDS);

  final Configuration set = new Configuration();

  /** What the script asks for and the replay does not do. */
  final Set<String> warnings = new LinkedHashSet<>();

  private final Settings flags;
  private final Partitioning partitioning;

  Deployment(Settings flags) {
    this.flags = flags;
    this.partitioning = PolicySettings.base(flags).partitioning();
  }

  /** Call it before each query becomes a job. */
  void applyTo(JobCapture job) {
    job.setParallelism(parallelism());
    interval().ifPresent(interval -> job.getConfig().setAutoWatermarkInterval(interval.toMillis()));
    set.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
        .filter(interval -> interval.toMillis() > 0)
        .ifPresentOrElse(
            interval -> job.enableCheckpointing(interval.toMillis()),
            () -> job.getCheckpointConfig().disableCheckpointing());
  }

  /** How a table with these options is read. */
  SourceSetup setupOf(String table, Map<String, String> options, ZoneId zone) {
    String connector = connectorOf(options);
    boolean perReader =
        !WATERMARK_EACH_PARTITION.contains(connector)
            || options.containsKey(TableOption.OLD_CONNECTOR);
    if (perReader && options.keySet().stream().anyMatch(WATERMARK_OPTIONS::contains)) {
      warnings.add(
          "The connector of %s cannot take the watermark into its source, so Flink ignores its %s* options. For idleness, SET 'table.exec.source.idle-timeout'."
              .formatted(table, WATERMARK_OPTION));
    } else if (options.containsKey(FactoryUtil.WATERMARK_ALIGNMENT_GROUP.key())
        && !flags.isOn(CatchUp.KEY)) {
      warnings.add(
          "The watermark alignment of %s is replayed only with --catch-up. It pauses readers that are ahead, so the job may lose less than this."
              .formatted(table));
    }
    boolean bounded =
        connector.equals("jdbc")
            || (connector.equals("filesystem") && !options.containsKey("source.monitor-interval"))
            || !options.getOrDefault("scan.bounded.mode", "unbounded").equals("unbounded");
    return new SourceSetup(partitioning.count(), perReader, interval().orElse(null), bounded, zone);
  }

  /** Those of a table's options that say how it is read, for Flink's Kafka table to check. */
  Map<String, String> readingOptions(Map<String, String> options) {
    boolean isKafka = connectorOf(options).endsWith("kafka");
    var kept = new HashMap<String, String>();
    options.forEach(
        (key, value) -> {
          if (WATERMARK_OPTIONS.contains(key) || FETCH_OPTIONS.contains(key)) {
            kept.put(key, value);
          } else if (key.startsWith(WATERMARK_OPTION)
              || (isKafka && key.matches("(?i)(?!properties\\.).*(watermark|idle).*"))) {
            throw new ValidationException(
                "Flink refuses the option %s.%s Its options for watermarks are %s."
                    .formatted(
                        Printable.quoted(key),
                        Suggestions.didYouMean(key, WATERMARK_OPTIONS),
                        String.join(", ", WATERMARK_OPTIONS)));
          }
        });
    String readers = options.get(FactoryUtil.SOURCE_PARALLELISM.key());
    if (readers != null && !flags.has(Readers.KEY)) {
      // A shuffle then gives each task that makes watermarks some of every partition's records.
      boolean mixes =
          !WATERMARK_EACH_PARTITION.contains(connectorOf(options))
              && !readers.strip().equals(Integer.toString(parallelism()));
      kept.put(FactoryUtil.SOURCE_PARALLELISM.key(), mixes ? "1" : readers);
    }
    return kept;
  }

  private Optional<Duration> interval() {
    return flags.has(PolicySettings.WATERMARK_INTERVAL)
        ? Optional.of(partitioning.interval()).filter(given -> !given.isZero())
        : set.getOptional(PipelineOptions.AUTO_WATERMARK_INTERVAL);
  }

  private int parallelism() {
    return Readers.countIn(flags, Readers.KEY)
        .or(() -> positive(ExecutionConfigOptions.TABLE_EXEC_RESOURCE_DEFAULT_PARALLELISM))
        .or(() -> positive(CoreOptions.DEFAULT_PARALLELISM))
        .orElse(1);
  }

  private Optional<Integer> positive(ConfigOption<Integer> option) {
    return set.getOptional(option).filter(count -> count > 0);
  }

  static String connectorOf(Map<String, String> options) {
    return options.getOrDefault(
        "connector", options.getOrDefault(TableOption.OLD_CONNECTOR, "confluent"));
  }
}
