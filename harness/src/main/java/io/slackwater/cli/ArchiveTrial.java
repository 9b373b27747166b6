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

  private static final String SCRIPT =
      """
      CREATE TABLE t (`key` STRING, event_time BIGINT, ts AS TO_TIMESTAMP_LTZ(event_time, 0),
        WATERMARK FOR ts AS ts) WITH ('connector' = 'kafka', 'format' = 'json');
      CREATE TABLE s (`key` STRING, n BIGINT) WITH ('connector' = 'blackhole');
      INSERT INTO s SELECT `key`, COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' SECOND))
      GROUP BY `key`, window_start, window_end;
      """;

  private ArchiveTrial() {}

  /** The arguments are a folder to work in, and {@code sql} or {@code tape}. */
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
    String script = Files.writeString(Path.of(args[0], "job.sql"), SCRIPT).toString();
    String report = Path.of(args[0], "report.html").toString();

    for (List<String> command :
        args[1].equals("sql")
            ? List.of(List.of("compare", script, tape, "--report", report))
            : List.of(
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
