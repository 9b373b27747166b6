package io.slackwater.report.paste;

import io.slackwater.analysis.TapeFields;
import io.slackwater.analysis.compare.Budget;
import io.slackwater.analysis.tuning.Goal;
import io.slackwater.analysis.tuning.Tuning;
import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.KafkaFields;
import io.slackwater.decode.Selection;
import io.slackwater.decode.schema.Schemas;
import io.slackwater.decode.schema.Secrets;
import io.slackwater.event.Role;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.job.JobSettings;
import io.slackwater.message.Words;
import io.slackwater.policy.Clock;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.policy.PolicySettings;
import io.slackwater.policy.Readers;
import io.slackwater.replay.Basis;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.settings.SettingsFile;
import io.slackwater.tape.Provenance;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.tape.read.Tapes;
import io.slackwater.time.DayOrder;
import io.slackwater.time.Durations;
import io.slackwater.time.EpochUnit;
import io.slackwater.window.WindowSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes a tuned policy as the keys of a job file, so that what was tuned is what is deployed. */
public final class JobFile {
  private JobFile() {}

  /**
   * The field, window and policy keys.
   *
   * @param settings those of {@link #keysOf}
   */
  public static String of(Tuning tuning, Policy policy, Settings settings, TapeFields tape) {
    var yaml = new StringBuilder(line(SettingsFile.VERSION, "1"));
    String description =
        "Tuned to accept %s, on %s (%s)."
            .formatted(
                tuning.goal().target() + tuning.goal().basis().phrase(),
                Words.count(tuning.tape().events(), "event"),
                tuning.tape().fingerprint());
    yaml.append(line(SettingsFile.DESCRIPTION, description)).append('\n');
    return yaml.append(readingKeys(settings, tape))
        .append('\n')
        .append(policyKeys(policy, SpelledWaits.of(policy, Durations::format), settings))
        .append('\n')
        .append("# What \"tune\" aims for, and the budget that \"compare\" holds a new tape to.\n")
        .append(goalKeys(policy, settings))
        .toString();
  }

  /** The variables from which the file takes a registry's secrets. */
  public static List<String> secretVariables(Settings settings, TapeFields tape) {
    return Secrets.variablesOf(schemas(settings, tape));
  }

  /** The same keys, in few lines. */
  static String brief(Policy policy, SpelledWaits waits, Settings settings, TapeFields tape) {
    return "# Try it with: slackwater run job.yaml --tape FILE\n"
        + line(SettingsFile.VERSION, "1")
        + readingKeys(settings, tape)
        + (policyKeys(policy, waits, settings) + goalKeys(policy, settings)).stripTrailing();
  }

  private static Settings schemas(Settings settings, TapeFields tape) {
    return Secrets.forJobFile(
        Schemas.KEYS.stream().anyMatch(settings::has) ? settings : tape.recordedWith());
  }

  private static String readingKeys(Settings settings, TapeFields tape) {
    return schemas(settings, tape).toYaml()
        + fields(settings, tape).toYaml()
        + settings.only(Tapes.READING_KEYS).toYaml();
  }

  private static String policyKeys(Policy policy, SpelledWaits waits, Settings settings) {
    return settings.only(WindowSettings.KEYS).toYaml()
        + policyLines(policy, waits)
        + PolicySettings.guarded(settings)
            .only(
                policy.partitioning().maxAhead() == null && policy.clock() == Clock.EVENT
                    ? List.of(PolicySettings.MAX_AHEAD)
                    : List.of())
            .toYaml()
        + settings
            .only(
                policy.partitioning().scope() == Partitioning.Scope.PARTITION
                    ? List.of(CatchUp.MAX_DRIFT)
                    : List.of())
            .toYaml()
        + settings.only(List.of(Readers.KEY, JobSettings.PARALLELISM)).toYaml()
        + settings.only(FreshnessRule.KEYS).toYaml();
  }

  /**
   * The settings that a tuning ran with, and those that it adds: its goal, the matching budget, and
   * any alignment.
   */
  public static Settings keysOf(Tuning tuning, Settings settings) {
    Settings aimed =
        settings
            .with(Goal.TARGET, tuning.goal().target().toString())
            .with(Budget.MAX_LOST, tuning.goal().endTarget().complement().toString());
    return tuning.catchUp() == null
        ? aimed
        : aimed.with(CatchUp.MAX_DRIFT, Durations.format(tuning.catchUp().maxDriftMs()));
  }

  // A lag that tunes itself has written its target already.
  private static String goalKeys(Policy policy, Settings settings) {
    return settings.only(policy.auto() == null ? List.of(Goal.TARGET) : List.of()).toYaml()
        + settings.only(Key.all(List.of(Budget.MAX_LOST, Goal.FINAL_TARGET), Basis.KEYS)).toYaml();
  }

  /** With each guess written out, since production sees one message at a time. */
  private static Settings fields(Settings settings, TapeFields tape) {
    Settings fields =
        settings
            .only(FieldMapping.KEYS)
            .without(List.of(FieldMapping.TIME_UNIT))
            .with(FieldMapping.keyOf(Role.KEY), FieldMapping.NONE)
            .with(FieldMapping.keyOf(Role.VALUE), FieldMapping.NONE);
    var units = new ArrayList<String>();
    for (Role role : Role.values()) {
      String field = tape.provenance().fields().get(role);
      // A recording's own stamp is not in the topic, where kafka.timestamp takes its place.
      if (field == null || field.equals(KafkaFields.ARRIVAL)) {
        continue;
      }
      fields = fields.with(FieldMapping.keyOf(role), field);
      EpochUnit unit = tape.mapping().timestamps(role, field).unit();
      if (Role.TIMES.contains(role) && unit != null && !field.equals(KafkaFields.TIMESTAMP)) {
        units.add(FieldMapping.keyOf(role).name() + "=" + Words.of(unit));
      }
    }
    Provenance read = tape.provenance();
    if (read.fields().containsKey(Role.VALUE) && !fields.has(Selection.MISSING_VALUE)) {
      if (read.missingValues() == 0) {
        fields = fields.with(Selection.MISSING_VALUE, Words.of(Selection.MissingValue.REJECT));
      } else if (read.guessed().contains(Role.VALUE)) {
        // Once it is named, the records that were tuned without it would be rejected.
        fields = fields.with(Selection.MISSING_VALUE, Words.of(Selection.MissingValue.ZERO));
      }
    }
    if (!units.isEmpty()) {
      fields = fields.with(FieldMapping.TIME_UNIT, String.join(",", units));
    }
    DayOrder order = tape.mapping().timestamps(Role.EVENT_TIME, "").dayOrder();
    return order == null ? fields : fields.with(FieldMapping.DAY_ORDER, Words.of(order));
  }

  private static String policyLines(Policy policy, SpelledWaits waits) {
    Partitioning partitioning = policy.partitioning();
    Settings keys =
        Settings.EMPTY
            .with(PolicySettings.CLOCK, Words.of(policy.clock()))
            .with(PolicySettings.LAG, policy.auto() == null ? waits.lag() : policy.lagSetting())
            .with(
                PolicySettings.ALLOWED_LATENESS,
                Objects.requireNonNullElse(waits.lateness(), Durations.format(0)))
            .with(PolicySettings.ON_LATE, Words.of(policy.onLate()));
    if (policy.auto() != null) {
      keys =
          keys.with(PolicySettings.TARGET, policy.auto().target().toString())
              .with(PolicySettings.MAX_LAG, Durations.format(policy.longestLag()))
              .with(PolicySettings.MIN_LAG, Durations.format(policy.lag()));
    }
    if (policy.onLate() == OnLate.BACKFILL) {
      keys = keys.with(PolicySettings.BACKFILL_FOR, Durations.format(policy.backfillFor()));
    }
    if (partitioning.scope() != Partitioning.Scope.PARTITION) {
      keys = keys.with(PolicySettings.WATERMARK_SCOPE, Words.of(partitioning.scope()));
    }
    if (partitioning.count() > 0) {
      keys = keys.with(PolicySettings.PARTITION_COUNT, Integer.toString(partitioning.count()));
    }
    if (partitioning.idleTimeout() != null) {
      keys = keys.with(PolicySettings.IDLE_TIMEOUT, Durations.format(partitioning.idleTimeout()));
    }
    if (partitioning.maxAhead() != null) {
      keys = keys.with(PolicySettings.MAX_AHEAD, Durations.format(partitioning.maxAhead()));
    }
    // A replay's 0 means after every event, but to Flink it means never.
    Duration interval =
        partitioning.interval().isZero()
            ? JobSettings.DEFAULT_WATERMARK_INTERVAL
            : partitioning.interval();
    return keys.with(PolicySettings.WATERMARK_INTERVAL, Durations.format(interval)).toYaml();
  }

  private static String line(Key key, String value) {
    return Settings.EMPTY.with(key, value).toYaml();
  }
}
