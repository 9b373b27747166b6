package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Holds what each command prints to a file that a reviewer can read. After a change that is meant,
 * run it with {@code -Dslackwater.golden.update} and read the diff.
 */
class GoldenFilesTest {
  private static final Path FILES = Path.of("src/test/resources/golden");

  @ParameterizedTest
  @CsvSource({
    "compare, backfill, --engine flink",
    "compare, six-events, --engine sweep",
    "replay, backfill, --lag 18s",
    "replay, retraction, ''",
    "tune, phones, --no-verify",
    "explain, backfill, --lag 18s --event backfill-10",
    "doctor, skewed-sensor, ''",
    "freshness, partial-death, ''"
  })
  void aReportIsAsItsFilesShow(String command, String scenario, String flags) throws IOException {
    String name = command + "-" + scenario;

    assertShown(
        name + ".txt",
        Cli.run(command, scenario(scenario + ".yaml"), (flags + " --format text").strip()).out());
    assertShown(
        name + ".json",
        Cli.run(command, scenario(scenario + ".yaml"), (flags + " --format json").strip()).out());
  }

  @ParameterizedTest
  @CsvSource({
    "compare, '--lag 5s,1m', text, txt",
    "compare, --lag 1m, json, json",
    "compare, '--lag 5s,1m', csv, csv",
    "compare, --lag 1m, markdown, md",
    "tune, --target 99%, text, txt"
  })
  void aReportOnAScriptIsAsItsFileShows(String command, String flags, String format, String ending)
      throws IOException {
    Path script = scenario("revenue.sql");
    Path tape = scenario("tapes/revenue.csv");

    assertShown(
        command + "-rows." + ending,
        Cli.run(command, script, tape, flags, "--format", format).out());
  }

  @Test
  void aGeneratedTapeIsAsItsFileShows() throws IOException {
    assertShown(
        "generate.txt",
        Cli.run("generate --events 12 --seed 1 --start 2026-01-01T00:00:00Z").out());
  }

  @Test
  void aRunsSummaryAndLateEventsAreAsTheirFilesShow(@TempDir Path folder) throws IOException {
    Cli run = Cli.run("run", scenario("backfill.yaml"), "--lag 18s --output", folder);

    assertShown("run-backfill.txt", run.out().replace(folder.toString(), "OUTPUT"));
    assertShown("run-backfill-late.jsonl", Files.readString(folder.resolve("late.jsonl")));
  }

  /** Relative, since the length of a path decides where a line is wrapped. */
  private static Path scenario(String file) {
    return Path.of("../scenarios", file);
  }

  private static void assertShown(String name, String printed) throws IOException {
    if (Boolean.getBoolean("slackwater.golden.update")) {
      Files.writeString(FILES.resolve(name), printed);
    }
    assertThat(printed).isNotEmpty().isEqualTo(Files.readString(FILES.resolve(name)));
  }
}
