package io.slackwater.cli;

import io.slackwater.analysis.status.Profiles;
import io.slackwater.analysis.status.StaleFeeds;
import io.slackwater.analysis.status.Status;
import io.slackwater.analysis.tuning.Goal;
import io.slackwater.capture.Extent;
import io.slackwater.capture.Recorder;
import io.slackwater.job.JobSettings;
import io.slackwater.kafka.Brokers;
import io.slackwater.kafka.KafkaClients;
import io.slackwater.kafka.KafkaInput;
import io.slackwater.kafka.Topics;
import io.slackwater.message.BadInputException;
import io.slackwater.output.OutputKind;
import io.slackwater.policy.Share;
import io.slackwater.profile.ProfileSettings;
import io.slackwater.report.PrometheusText;
import io.slackwater.report.StatusReport;
import io.slackwater.report.html.HtmlReport;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** {@code status}: whether a running job's lag still fits, from the profiles that it publishes. */
final class StatusCommand implements Command {
  private static final Key SINCE =
      new Key("since", "DURATION", "How far to look back. Default: all that the topic holds.");
  private static final Key PERIOD =
      new Key("period", "DURATION", "The time in each row, such as 1h. Default: 1d.");
  private static final Key NAME = new Key("name", "NAME", "Which job, if several share the topic.");

  @Override
  public Usage usage() {
    return new Usage(
        "status",
        "Say whether a running job's lag still meets its target.",
        "JOB-OR-TOPIC",
        List.of(
            new Section("Kafka", Key.all(List.of(ProfileSettings.TOPIC, NAME), KafkaClients.KEYS)),
            new Section("What to judge", List.of(Goal.TARGET, SINCE, PERIOD)),
            new Section("Output", List.of(MonitoringFormat.KEY, ReportFile.KEY))),
        List.of(
            "slackwater status job.yaml --since 7d",
            "slackwater status job.yaml --since 1h --format prometheus",
            "slackwater status orders.profile --bootstrap-servers localhost:9092 --period 1h"));
  }

  @Override
  public ExitCode run(Invocation invocation) {
    Settings given = KafkaArguments.settings(invocation, ProfileSettings.TOPIC);
    given.requireKnown(JobSettings.FILE_KEYS);
    Settings settings =
        invocation
            .variables()
            .expand(
                given,
                List.of(
                    ProfileSettings.TOPIC, NAME, KafkaInput.TOPIC, OutputKind.RESULTS.topicKey()));
    String topic =
        settings
            .read(ProfileSettings.TOPIC, Topics::legal)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "No profile-topic was given. Run the job with one, such as \"profile-topic: orders.profile\", and name it here too."));
    var format = MonitoringFormat.from(settings);
    Share target = Goal.target(settings);
    Optional<ReportFile> html =
        ReportFile.of(
            invocation.flags(), invocation.arguments().file().stream().toList(), invocation);
    KafkaClients clients = KafkaClients.from(settings, invocation.variables());
    var profiles =
        new Profiles(settings.read(PERIOD, Durations::parsePositive).orElse(Duration.ofDays(1)));
    read(clients, topic, settings.read(SINCE, Durations::parsePositive), profiles::add, invocation);
    Status status =
        profiles.judge(
            JobSettings.nameIn(settings),
            target,
            invocation.host().clock().instant(),
            freshness -> staleFeeds(clients, freshness, invocation));
    format.print(invocation, new StatusReport(status), out -> PrometheusText.write(status, out));
    html.ifPresent(
        file ->
            file.write(
                "the running job",
                origin -> HtmlReport.of(status.conclusion(), origin, new StatusReport(status))));
    return ExitCode.checkPassed(status.targetMet() && !status.silent());
  }

  private static List<Status.StaleFeed> staleFeeds(
      KafkaClients clients, String topic, Invocation invocation) {
    var feeds = new StaleFeeds();
    try (var brokers = new Brokers(clients)) {
      if (brokers.partitions(topic).isPresent()) {
        read(clients, topic, Optional.empty(), feeds::add, invocation);
      }
    }
    return feeds.list();
  }

  private static void read(
      KafkaClients clients,
      String topic,
      Optional<Duration> since,
      Consumer<byte @Nullable []> values,
      Invocation invocation) {
    try (var recorder =
        new Recorder(
            clients, topic, Extent.last(since), invocation.host().clock(), invocation.console())) {
      recorder.forEachValue(values);
    }
  }
}
