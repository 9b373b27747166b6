package io.slackwater.cli;

import io.slackwater.analysis.live.JobDiagnosis;
import io.slackwater.analysis.live.LiveDiagnosis;
import io.slackwater.analysis.tuning.Goal;
import io.slackwater.live.ClusterWatch;
import io.slackwater.live.FlinkRest;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Paragraphs;
import io.slackwater.policy.Share;
import io.slackwater.report.LiveReport;
import io.slackwater.report.PrometheusText;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** {@code doctor}, when it is given the address of a cluster. */
final class ClusterDoctor {
  static final Command.Section FLAGS =
      new Command.Section(
          "With a cluster's URL, where --target is the share that must not be dropped",
          List.of(ClusterWatch.JOB, FlinkRest.PROPERTIES));

  private static final List<String> APPLY =
      Key.all(FLAGS.keys(), List.of(MonitoringFormat.KEY, Goal.TARGET)).stream()
          .map(Key::name)
          .toList();

  /** Flink's page for one job has its id in the URL. */
  private static final Pattern JOB_PAGE = Pattern.compile("#/job/(?:\\w+/)?(\\p{XDigit}{32})");

  private ClusterDoctor() {}

  /** Whether a cluster was named. Without one, its flags are refused. */
  static boolean appliesTo(Invocation invocation) {
    List<String> given = invocation.arguments().others();
    if (given.stream().anyMatch(it -> it.matches("(?is)https?://.*"))) {
      return true;
    }
    for (String argument : given) {
      if (argument.matches("[\\w.-]+:\\d{2,5}/?") && !new File(argument).exists()) {
        throw Paragraphs.refusal(
            "%s is no file. If it is a cluster, give its URL: http://%1$s".formatted(argument));
      }
    }
    for (Key key : FLAGS.keys()) {
      if (invocation.flags().has(key)) {
        throw invocation
            .flags()
            .problem(key, "goes with a cluster. Give its URL, such as http://localhost:8081.");
      }
    }
    return false;
  }

  static ExitCode run(Invocation invocation, Command.Usage usage, ClusterWatch.Ticker ticker) {
    Settings flags = invocation.flags();
    if (invocation.arguments().others().size() > 1 || invocation.arguments().file().isPresent()) {
      throw new BadInputException("Give a cluster's URL alone, with no file and no second URL.");
    }
    for (Key key : usage.keys()) {
      if (flags.has(key) && !APPLY.contains(key.name())) {
        throw flags.problem(
            key, "does not go with a cluster. Leave it out; its jobs have their own settings.");
      }
    }
    var format = MonitoringFormat.from(flags);
    Share target = Goal.target(flags);
    String url = invocation.arguments().others().get(0);
    Optional<String> job =
        flags
            .text(ClusterWatch.JOB)
            .or(() -> JOB_PAGE.matcher(url).results().map(it -> it.group(1)).findFirst());
    try (var rest = new FlinkRest(url, flags, invocation.variables())) {
      var watch =
          new ClusterWatch(rest, invocation.host().clock().instant(), ticker, invocation.console());
      LiveDiagnosis found =
          LiveDiagnosis.of(rest.url(), watch.watch(job, JobDiagnosis::hasEnough), target);
      format.print(invocation, new LiveReport(found), out -> PrometheusText.write(found, out));
      return ExitCode.checkPassed(found.healthy());
    }
  }
}
