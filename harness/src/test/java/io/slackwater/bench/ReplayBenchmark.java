package io.slackwater.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import example.TotalsJob;
import io.slackwater.cli.Cli;
import io.slackwater.cli.Shell;
import io.slackwater.jar.SalesJar;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/** Times commands, each in a new process, and prints Markdown rows. See docs/benchmarks.md. */
final class ReplayBenchmark {
  private static final int EVENTS = 5_000_000;
  private static final String THOUSAND_LAGS = "0..9990ms:10ms";

  private final Path folder;
  private final Path tape;
  private final Path tiny;

  ReplayBenchmark(Path folder) throws Exception {
    this.folder = folder;
    this.tape = tape(EVENTS);
    this.tiny = tape(10);
  }

  void sweep() throws Exception {
    long late = run(sweepOf(tape, "1s"), "").json().at("/policies/0/totals/late").asLong();
    assertThat(late).isPositive();
    double[] seconds =
        Race.medians(
            7,
            command(sweepOf(tape, THOUSAND_LAGS), ""),
            command(sweepOf(tiny, THOUSAND_LAGS), ""),
            () -> duckDbSeconds(late),
            command(sweepOf(tape, "1s"), ""),
            command(sweepOf(tiny, "1s"), ""));
    double thousand = seconds[0] - seconds[1];
    row("Sweep of 1,000 policies, against DuckDB with one", thousand, seconds[2]);
    row("The same, with the sweep's start-up left in", seconds[0], seconds[2]);
    row("Sweep of 1,000 policies, against 1", thousand, seconds[3] - seconds[4]);
  }

  void parquet() throws Exception {
    Path usual = asParquet(tape, "usual", "");
    Path small = asParquet(tiny, "tiny", "");
    Path oneGroup = asParquet(tape, "one-group", ", ROW_GROUP_SIZE " + EVENTS);
    JsonNode counted = run(sweepOf(tape, "1s"), "").json().path("policies");
    assertThat(run(sweepOf(usual, "1s"), "").json().path("policies")).isEqualTo(counted);
    assertThat(run(sweepOf(oneGroup, "1s"), "-Xmx128m").json().path("policies")).isEqualTo(counted);
    double[] seconds =
        Race.medians(
            11,
            command(sweepOf(usual, THOUSAND_LAGS), ""),
            command(sweepOf(small, THOUSAND_LAGS), ""),
            command(sweepOf(tape, THOUSAND_LAGS), ""),
            command(sweepOf(tiny, THOUSAND_LAGS), ""));
    row(
        "Sweep of Parquet, against the same events as JSON",
        seconds[0] - seconds[1],
        seconds[2] - seconds[3]);
    row("The same, with start-up left in", seconds[0], seconds[2]);
  }

  void scale() throws Exception {
    double[] seconds =
        Race.medians(
            3,
            command(sweepOf(tape(10 * EVENTS), THOUSAND_LAGS), "-Xmx128m"),
            command(sweepOf(tape, THOUSAND_LAGS), "-Xmx128m"),
            command(sweepOf(tiny, THOUSAND_LAGS), "-Xmx128m"));
    row(
        "Sweep of 50 million events, against 5 million, in 128 MB",
        seconds[0] - seconds[2],
        seconds[1] - seconds[2]);
  }

  void flink() throws Exception {
    String compare = "slackwater compare --window 1m --lag 0..7s:1s --format json ";
    double[] seconds =
        Race.medians(
            3,
            command(compare + tape, ""),
            command(compare + tiny, ""),
            timed(() -> outputOf(PlainFanOut.class, tape)),
            timed(() -> outputOf(PlainFanOut.class, tiny)));
    row(
        "Flink engine with 8 policies, against a plain job fanned out to 8",
        seconds[0] - seconds[1],
        seconds[2] - seconds[3]);
  }

  void sql() throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("totals.sql"),
            """
        CREATE TABLE events (`key` STRING, `value` DECIMAL(12, 2), event_time BIGINT,
          ts AS TO_TIMESTAMP_LTZ(event_time, 3), WATERMARK FOR ts AS ts - INTERVAL '5' SECOND)
        WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'json');
        CREATE TABLE totals (`key` STRING, window_end TIMESTAMP(3), n BIGINT, total DECIMAL(38, 2))
        WITH ('connector' = 'blackhole');
        INSERT INTO totals SELECT `key`, window_end, COUNT(*), SUM(`value`)
        FROM TABLE(TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
        GROUP BY `key`, window_start, window_end"""
                .formatted(tape));
    againstOneRun(3, "script", script + " " + tape, timed(() -> outputOf(PlainSql.class, script)));
  }

  void jar() throws Exception {
    Path jar = SalesJar.in(folder, "2.2.1");
    againstOneRun(
        1,
        "jar",
        "%s %s --class example.TotalsJob -- %2$s".formatted(jar, tape),
        timed(() -> outputOf(TotalsJob.class, tape)));
  }

  private void againstOneRun(int rounds, String kind, String arguments, Race.Contender plain)
      throws Exception {
    double[] seconds =
        Race.medians(
            rounds,
            plain,
            command("slackwater compare --lag 1s,5s,30s,2m " + arguments, ""),
            command("slackwater tune --target 99% " + arguments, ""));
    row("A " + kind + " under four lags, against one run on plain Flink", seconds[1], seconds[0]);
    row("`tune` on it", seconds[2], seconds[0]);
  }

  /** Whole commands, against those of the release that is unpacked in {@code home}. */
  void against(Path home) throws Exception {
    String other = "SLACKWATER_LIB= '" + home.resolve("bin/slackwater") + "' ";
    for (String arguments :
        List.of(
            "tune " + tape + " --window 1m --no-verify --report report.html",
            "doctor " + tape + " --window 1m --lag 5s",
            "compare '" + Cli.scenario("backfill") + "'")) {
      double[] seconds =
          Race.medians(3, command("slackwater " + arguments, ""), command(other + arguments, ""));
      row(arguments.split(" ", 2)[0] + ", against the other release", seconds[0], seconds[1]);
    }
  }

  private Path tape(int events) throws Exception {
    Path file = folder.resolve(events + ".jsonl");
    run(
        "slackwater generate --rate 1000 --keys 1000 --partitions 1 --delay 200ms --delay-p99 4s --events %d --output %s"
            .formatted(events, file),
        "");
    return file;
  }

  private Path asParquet(Path json, String name, String options) throws SQLException {
    Path file = folder.resolve(name + ".parquet");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          COPY (SELECT * REPLACE (epoch_ms(event_time) AS event_time, epoch_ms(arrival_time) AS arrival_time)
                FROM read_json('%s')) TO '%s' (FORMAT parquet%s)"""
              .formatted(json, file, options));
    }
    return file;
  }

  private static String sweepOf(Path tape, String lags) {
    return "slackwater compare %s --engine sweep --totals-only --window 1m --format json --lag %s"
        .formatted(tape, lags);
  }

  private double duckDbSeconds(long late) throws Exception {
    String[] printed = outputOf(DuckDbQuery.class, tape).split(" ", 2);
    assertThat(Long.parseLong(printed[1])).isEqualTo(late);
    return Double.parseDouble(printed[0]);
  }

  private Race.Contender command(String command, String javaOptions) {
    return timed(() -> run(command, javaOptions));
  }

  private static Race.Contender timed(Callable<?> work) {
    return () -> {
      long started = System.nanoTime();
      work.call();
      return (System.nanoTime() - started) / 1e9;
    };
  }

  private Cli run(String command, String javaOptions) throws Exception {
    Cli run = Shell.run(folder, command, javaOptions);
    assertThat(run.exit()).as(run.err()).isLessThan(2);
    return run;
  }

  private static String outputOf(Class<?> main, Path tape) throws Exception {
    Process jvm =
        Jvms.running(main, "4g", tape.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    assertThat(jvm.waitFor()).isZero();
    return output;
  }

  private static void row(String measure, double seconds, double baselineSeconds) {
    System.out.printf(
        Locale.ROOT,
        "| %s | %.2f s | %.2f s | %.2f |%n",
        measure,
        seconds,
        baselineSeconds,
        seconds / baselineSeconds);
  }
}
