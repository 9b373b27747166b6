package io.slackwater.cli;

import static io.slackwater.testbed.Json.columns;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.slackwater.job.JobSettings;
import io.slackwater.job.JobTemplate;
import io.slackwater.kafka.KafkaClients;
import io.slackwater.settings.Key;
import io.slackwater.testbed.Json;
import io.slackwater.testbed.RecordSchemas;
import io.slackwater.testbed.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class RunCommandTest {
  @TempDir Path folder;

  @Test
  void theTemplateRunsOnASemicolonTableAndASecondRunReplacesItsFiles() throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("my tape.csv"),
            """
            When;Shop;Amount;Undo
            2026-01-01T00:00:10Z;north;1,5;no
            2026-01-01T00:00:11Z;north;2,25;no
            2026-01-01T00:00:10Z;north;1,5;yes
            soon;north;1;no
            2026-01-01T00:01:10Z;north;1;no
            2026-01-01T00:00:20Z;north;4;no
            """);
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            "event-time: When\nkey: Shop\nvalue: Amount\nretract: Undo\nwindow: 1m\nlag: 5s\n"
                + JobTemplate.ends(tape));

    Cli.run("run", job);
    Cli ran = Cli.run("run", job);

    assertThat(ran.out())
        .contains(
            "4 accepted, 0 corrected, 1 late.",
            folder.resolve("job-output/results.jsonl").toString());
    assertThat(columns(written("job-output/results"), "count", "sum"))
        .containsExactly("1 2.25", "1 1");
    assertThat(columns(written("job-output/late"), "topic", "offset", "neededLagMs"))
        .containsExactly("my tape.csv 7 10001");
    assertThat(written("job-output/dead-letters")).singleElement().asString().contains("soon");
    RecordSchemas.assertValid("late", written("job-output/late"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--window 10s --allowed-lateness 10s --idle-timeout 3s --max-ahead 1m",
        "--window 30s --slide 10s --on-late backfill --watermark-scope stream --parallelism 2",
        "--session-gap 2s --allowed-lateness 20s --partition none",
        "--window 10s --clock arrival --on-late drop"
      })
  void onATapeItCountsWhatCompareCounts(String flags) throws IOException {
    var random = new Random(11);
    var rows = new StringBuilder("event_time,arrival_time,key,partition\n");
    long millis = Rig.ZERO.toEpochMilli();
    for (int i = 0; i < 3000; i++) {
      millis += random.nextInt(100) == 0 ? 4000 : random.nextInt(150);
      long delay = i == 500 ? -3_600_000 : random.nextInt(random.nextInt(8) == 0 ? 60_000 : 1500);
      rows.append(
          "%d,%d,k%d,%d\n"
              .formatted(
                  millis - (flags.contains("max-ahead") ? delay : Math.max(0, delay)),
                  millis,
                  random.nextInt(20),
                  random.nextInt(i / 400 % 2 == 0 ? 3 : 2)));
    }
    Path tape = Files.writeString(folder.resolve("tape.csv"), rows);
    String policy = flags + " --lag 1s --watermark-interval 200ms";

    JsonNode totals =
        Cli.run("compare", tape, policy, "--format json").json().at("/policies/0/totals");
    Cli ran = Cli.run("run", tape, policy, "--output", folder.resolve("out"));

    assertThat(totals.path("late").asLong()).isPositive();
    assertThat(ran.out())
        .contains(
            "%,d accepted, %,d corrected, %,d late"
                .formatted(
                    totals.path("accepted").asLong(),
                    totals.path("corrected").asLong(),
                    totals.path("late").asLong()));
    assertThat(written("out/late"))
        .hasSize(flags.contains("drop") ? 0 : totals.path("late").asInt());
  }

  @Test
  void aScenarioThatGeneratesItsTapeRuns() throws IOException {
    Path scenario =
        Files.writeString(
            folder.resolve("calm.yaml"), "{window: 1m, lag: [1m, 2m], generate: {events: 500}}");

    assertThat(Cli.run("run", scenario, "--lag 1m --output", folder).out())
        .contains("500 accepted");
  }

  @Test
  void aLocalDayFollowsTheCalendar() throws IOException {
    Path tape =
        Files.writeString(folder.resolve("tape.jsonl"), "{\"ts\":\"2026-03-08T12:00:00Z\"}\n");

    Cli.run("run", tape, "--window 1d --window-zone America/New_York --lag 0 --output", folder);

    assertThat(columns(written("results"), "start", "end"))
        .containsExactly("2026-03-08T05:00:00.000Z 2026-03-09T04:00:00.000Z");
  }

  @Test
  void aTapeGivenAsAFlagKeepsATrialAwayFromTheFilesTopics() throws IOException {
    Path job =
        Files.writeString(
            folder.resolve("job.yaml"),
            "{window: 1m, lag: 0, topic: orders, results-topic: totals}");

    Cli ran = Cli.run("run", job, "--tape any.csv");

    assertThat(ran.exit()).isEqualTo(2);
    assertThat(ran.err()).contains("nowhere to write");
  }

  @Test
  void theOutputMayNotReplaceTheTape() throws IOException {
    Path tape = Files.writeString(folder.resolve("late.jsonl"), Rig.event("a", 1));

    assertThat(Cli.run("run", tape, "--window 1m --lag 0 --output", folder).exit()).isEqualTo(2);
    assertThat(tape).hasContent(Rig.event("a", 1));
  }

  @Test
  void theJobJarTakesEveryKeyThatAScenarioMayHold() {
    assertThat(JobSettings.FILE_KEYS.stream().map(Key::name))
        .containsAll(
            Main.commands().stream()
                .map(Command::usage)
                .filter(usage -> usage.argument().contains("SCENARIO"))
                .flatMap(usage -> usage.keys().stream())
                .filter(key -> !ClusterDoctor.FLAGS.keys().contains(key))
                .map(Key::name)
                .toList());
  }

  @Test
  void theManualNamesEveryKeyOfTheJobsOwn() throws IOException {
    assertThat(Files.readString(Cli.ROOT.resolve("docs/job-settings.md")))
        .contains(
            Key.all(JobSettings.OWN_KEYS, KafkaClients.KEYS).stream()
                .map(key -> "`" + key.name() + "`")
                .toList());
  }

  private List<JsonNode> written(String name) throws IOException {
    return Json.lines(folder.resolve(name + ".jsonl"));
  }

  @Test
  void rejectsMayNotReplaceTheJobFile() throws IOException {
    String yaml = "window: 1m\nlag: 0\noutput: out\n";
    Path job = Files.writeString(folder.resolve("job.yaml"), yaml);

    Cli run =
        Cli.run("run", job, Cli.ROOT.resolve("scenarios/tapes/backfill.csv"), "--rejects", job);

    assertThat(run.exit()).isEqualTo(2);
    assertThat(job).hasContent(yaml);
  }
}
