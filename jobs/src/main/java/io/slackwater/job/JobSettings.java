package io.slackwater.job;

import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.schema.Schemas;
import io.slackwater.filesystem.FileInput;
import io.slackwater.filesystem.FolderOutput;
import io.slackwater.freshness.FeedWatch;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.hazard.JobLog;
import io.slackwater.hazard.ResumeAnyway;
import io.slackwater.input.Input;
import io.slackwater.kafka.Delivery;
import io.slackwater.kafka.KafkaClients;
import io.slackwater.kafka.KafkaInput;
import io.slackwater.kafka.KafkaOutput;
import io.slackwater.kafka.Safeguards;
import io.slackwater.kafka.Topics;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Notices;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.output.Output;
import io.slackwater.output.OutputKind;
import io.slackwater.policy.Policy;
import io.slackwater.policy.PolicySettings;
import io.slackwater.policy.Readers;
import io.slackwater.profile.ProfileSettings;
import io.slackwater.settings.Key;
import io.slackwater.settings.Locations;
import io.slackwater.settings.Settings;
import io.slackwater.settings.Variables;
import io.slackwater.time.Durations;
import io.slackwater.window.WatermarkReset;
import io.slackwater.window.WindowKind;
import io.slackwater.window.WindowSettings;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job file, read and checked: the keys of a scenario, and where the job reads, writes and saves.
 *
 * @param parallelism null leaves it to Flink
 * @param checksBrokers whether {@link #prepared} may ask Kafka
 */
public record JobSettings(
    String name,
    WindowKind windows,
    Policy policy,
    Input input,
    Output output,
    Checkpoints checkpoints,
    Resuming resuming,
    FreshnessRule freshness,
    Duration freshnessBeat,
    @Nullable ProfileSettings profile,
    @Nullable Integer parallelism,
    boolean checksBrokers) {
  public static final Key NAME =
      new Key(
          "name",
          "NAME",
          "Names the job, its consumer group and its transactions. Default: the results topic.");
  public static final Key PARALLELISM =
      new Key("parallelism", "N", "How many tasks share the keys.");
  public static final Key NO_BROKER_CHECK =
      Key.toggle("no-broker-check", "Do not ask Kafka about topics and limits before starting.");

  /** The keys that say where the job reads, writes and saves. They may hold {@code ${NAME}}. */
  public static final List<Key> OWN_KEYS =
      Key.all(
          List.of(NAME, FolderOutput.FOLDER),
          KafkaInput.KEYS,
          KafkaOutput.TOPIC_KEYS,
          List.of(KafkaOutput.DELIVERY, KafkaOutput.TRANSACTION_TIMEOUT),
          Checkpoints.KEYS,
          List.of(ResumeAnyway.KEY, WatermarkReset.KEY),
          List.of(FeedWatch.BEAT, ProfileSettings.INTERVAL, PARALLELISM, NO_BROKER_CHECK));

  private static final Key RULES = new Key("rules", "ENGINE", "");

  /** Keys that only the harness reads. A job passes over them, so that one file serves both. */
  private static final List<Key> HARNESS_KEYS =
      Stream.of(
              """
              generate description version expect policies policy engine at format totals-only
              max-late max-lost by each baseline report cluster final-target max-wait no-verify write now event line
              window-at window-key input-format order strict speed decimal-mark encoding rejects
              table vary row-key jar var class flink late readers since period
              catch-up catch-up-rate record-bytes
              """
                  .split("\\s"))
          .map(name -> new Key(name, "", ""))
          .toList();

  /** Every key that a job file may hold. */
  public static final List<Key> FILE_KEYS =
      Key.all(
          OWN_KEYS,
          KafkaClients.KEYS,
          FieldMapping.KEYS,
          Schemas.KEYS,
          WindowSettings.KEYS,
          PolicySettings.KEYS,
          FreshnessRule.KEYS,
          List.of(FileInput.TAPE, RULES, Platform.OWNS_CHECKPOINTS),
          HARNESS_KEYS);

  public static final Duration DEFAULT_WATERMARK_INTERVAL = Duration.ofMillis(200);
  private static final Duration DEFAULT_BEAT = Duration.ofSeconds(30);

  /** Reads a job, and refuses settings that cannot work. It opens no connection and no tape. */
  public static JobSettings from(Settings settings) {
    return from(settings, System.getenv());
  }

  /** As {@link #from(Settings)}, with variables from this environment. */
  public static JobSettings from(Settings given, Map<String, String> environment) {
    var variables = new Variables(environment);
    Settings settings = variables.expand(given, OWN_KEYS);
    WindowKind windows = WindowSettings.from(settings);
    Policy policy =
        policy(settings.has(KafkaInput.TOPIC) ? PolicySettings.guarded(settings) : settings);
    windows.requireSupport(policy);
    Optional<String> topic = settings.read(KafkaInput.TOPIC, Topics::legal);
    Optional<String> resultsTopic = resultsTopicIn(settings);
    String name = nameIn(settings).orElse("slackwater");
    Checkpoints checkpoints = Checkpoints.from(settings, name);

    Resuming resuming = Resuming.from(settings, new JobLog(name));
    Output output;
    if (FolderOutput.isChosenIn(settings)) {
      requireNoTopics(settings);
      output = new FolderOutput(Locations.read(settings, FolderOutput.FOLDER).orElseThrow());
    } else {
      String stem =
          topic
              .or(() -> resultsTopic)
              .orElseThrow(
                  () ->
                      new BadInputException(
                          "The job has nowhere to write. Give it a folder with --output or \"output:\", or a Kafka topic to read with \"topic:\"."));
      KafkaOutput kafka =
          KafkaOutput.from(
              settings,
              KafkaClients.from(settings, variables),
              stem,
              resuming.anyway(),
              resuming.afresh());
      if (kafka.delivery() == Delivery.EXACTLY_ONCE) {
        checkpoints.requireWithin(kafka.transactionTimeout(), settings);
      }
      output = kafka;
    }
    return new JobSettings(
        name,
        windows,
        policy,
        topic.isPresent()
            ? KafkaInput.from(
                settings,
                variables,
                policy,
                new Safeguards(
                    output, resuming.anyway(), resuming.afresh(), System.currentTimeMillis()))
            : jsonLines(settings),
        output,
        checkpoints,
        resuming,
        FreshnessRule.from(settings),
        settings.read(FeedWatch.BEAT, Durations::parsePositive).orElse(DEFAULT_BEAT),
        output instanceof KafkaOutput kafka ? profile(settings, kafka, windows, checkpoints) : null,
        Readers.countIn(settings, PARALLELISM)
            .or(() -> Readers.countIn(settings, Readers.KEY))
            .orElse(null),
        !settings.isOn(NO_BROKER_CHECK));
  }

  /** The job's name, if the settings give one or a topic to make it from. */
  public static Optional<String> nameIn(Settings settings) {
    return settings.read(NAME, JobSettings::name).or(() -> resultsTopicIn(settings));
  }

  private static Optional<String> resultsTopicIn(Settings settings) {
    return settings
        .read(OutputKind.RESULTS.topicKey(), Topics::legal)
        .or(() -> settings.read(KafkaInput.TOPIC, Topics::legal).map(stem -> stem + ".results"));
  }

  /** The job, once its input has been checked and its missing output topics created. */
  public JobSettings prepared(Notices notices) {
    Input checked =
        checksBrokers || input instanceof FileInput ? input.checked(policy, notices) : input;
    if (checksBrokers) {
      output.prepare(outputKinds(), notices);
    }
    return between(checked, output);
  }

  /** The same job with other ends. */
  public JobSettings between(Input from, Output to) {
    return new JobSettings(
        name,
        windows,
        policy,
        from,
        to,
        checkpoints,
        resuming,
        freshness,
        freshnessBeat,
        profile,
        parallelism,
        checksBrokers);
  }

  public JobLog log() {
    return resuming.anyway().log();
  }

  /** For a start from a file, with no state. A job on a topic checks this itself. */
  public void requireUnusedOutput() {
    if (checksBrokers && !input.isLive() && !resuming.afresh()) {
      output.requireNoResults(Long.MAX_VALUE);
    }
  }

  /** The streams that this job writes. */
  public Set<OutputKind> outputKinds() {
    return input.isLive()
        ? EnumSet.allOf(OutputKind.class)
        : EnumSet.complementOf(EnumSet.of(OutputKind.FRESHNESS));
  }

  /** The job's one policy, as production runs it. */
  private static Policy policy(Settings settings) {
    if (!settings.text(RULES).orElse("flink").strip().equalsIgnoreCase("flink")) {
      throw settings.problem(
          RULES,
          "the job runs on Flink's DataStream API, and follows its rules only. Remove the key, and tune again without it.");
    }
    List<Policy> policies = PolicySettings.all(settings);
    if (policies.size() > 1) {
      boolean lags = policies.stream().map(Policy::lagSetting).distinct().count() > 1;
      Key key = lags ? PolicySettings.LAG : PolicySettings.ALLOWED_LATENESS;
      throw settings.problem(
          key,
          "a job runs one policy, and this makes %s. Give it one value, in the file or with %s."
              .formatted(Words.number(policies.size()), key.flag()));
    }
    Policy policy = policies.get(0);
    if (!settings.has(PolicySettings.WATERMARK_INTERVAL)) {
      return policy.withPartitioning(
          policy.partitioning().withInterval(DEFAULT_WATERMARK_INTERVAL));
    }
    if (policy.partitioning().interval().isZero()) {
      throw settings.problem(
          PolicySettings.WATERMARK_INTERVAL,
          "to Flink, 0 means never, and no window would close. Try 200ms.");
    }
    return policy;
  }

  private static @Nullable ProfileSettings profile(
      Settings settings, KafkaOutput output, WindowKind windows, Checkpoints checkpoints) {
    if (output.profileTopic() == null) {
      return null;
    }
    if (windows.merges()) {
      throw settings.problem(
          ProfileSettings.TOPIC,
          "sessions depend on the lag, so an event has no one needed lag. Remove the key, and tune on a tape.");
    }
    Duration interval =
        settings
            .read(ProfileSettings.INTERVAL, Durations::parsePositive)
            .orElse(ProfileSettings.DEFAULT_INTERVAL);
    return new ProfileSettings(
        output.jobName(),
        output.profileTopic(),
        output.topicOf(OutputKind.FRESHNESS),
        interval,
        Collections.max(List.of(interval, checkpoints.interval())));
  }

  private static Input jsonLines(Settings settings) {
    List<String> locations = Locations.readAll(settings, FileInput.TAPE);
    if (locations.isEmpty()) {
      throw new BadInputException(
          "The job has nothing to read. Give it a \"topic:\" and \"bootstrap-servers:\", or a \"tape:\".");
    }
    return FileInput.jsonLines(locations, FieldMapping.from(settings));
  }

  private static void requireNoTopics(Settings settings) {
    for (Key key : KafkaOutput.TOPIC_KEYS) {
      if (settings.has(key)) {
        throw settings.problem(
            key,
            "cannot go with \"output\": the job writes to topics or to a folder. Remove one of them.");
      }
    }
  }

  private static String name(String text) {
    if (!text.matches("[A-Za-z0-9._-]{1,249}")) {
      throw new BadInputException(
          Printable.quoted(text)
              + " cannot name a job. Use letters, digits, dots, dashes and underscores.");
    }
    return text;
  }
}
