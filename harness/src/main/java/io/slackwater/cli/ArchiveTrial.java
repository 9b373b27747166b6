package io.slackwater.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the usual commands once, so that the launcher can archive the classes that they load. */
final class ArchiveTrial {
  private static final String TAPE =
      """
      {"id":"a","key":"k","event_time":1767225609,"arrival_time":1767225609,"value":1}
      {"id":"b","key":"k","event_time":1767225601,"arrival_time":1767225610,"value":1}
      {"id":"c","key":"k","event_time":1767225619,"arrival_time":1767225619,"value":1}
      """;

  private ArchiveTrial() {}

  /** The one argument is a folder to work in. */
  public static void main(String[] args) throws IOException {
    Main.showLogs(false);
    String tape = Files.writeString(Path.of(args[0], "tape.jsonl"), TAPE).toString();
    Files.writeString(
        Path.of(args[0], "tape.csv"), "event_time\n2026-01-01T00:00:09Z\n2026-01-01T00:00:01Z\n");
    String scenario =
        Files.writeString(
                Path.of(args[0], "trial.yaml"),
                "tape: tape.csv\nwindow: 1s\nlag: [0, 1s]\nengine: both\n")
            .toString();
    String report = Path.of(args[0], "report.html").toString();
    for (List<String> command :
        List.of(
            List.of("compare", scenario, "--report", report),
            List.of("tune", tape, "--window", "1s", "--no-verify", "--report", report),
            List.of("doctor", tape, "--window", "1s", "--lag", "9s"))) {
      ExitCode code = Main.run(command, Host.ofThisProcess());
      if (code != ExitCode.DONE) {
        System.exit(code.number);
      }
    }
    System.exit(ExitCode.DONE.number);
  }
}
