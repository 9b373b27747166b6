package io.slackwater.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.cli.Cli;
import io.slackwater.cli.Shell;
import io.slackwater.files.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** Measures the engines side by side, and prints Markdown rows. See docs/benchmarks.md. */
public final class ReplayBenchmark {
  private static final int EVENTS = 5_000_000;
  private static final String ONE_LAG = "1s";
  private static final String THOUSAND_LAGS = "0..9990ms:10ms";

  private static final String ONE_POLICY_IN_SQL =
      """
      SELECT sum(late) FROM (
        SELECT count(*) AS received, count(*) FILTER (frontier - 1000 >= window_end) AS late
        FROM (
          SELECT (event_time // 60000 + 1) * 60000 AS window_end,
                 max(event_time) OVER (ROWS UNBOUNDED PRECEDING) AS frontier
          FROM read_json('%s', format = 'newline_delimited', columns = {event_time: 'BIGINT'}))
        GROUP BY window_end)
      """;

  private final Path folder;

  private ReplayBenchmark(Path folder) {
    this.folder = folder;
  }

  /** The one argument names the part to run. */
  public static void main(String[] args) throws Exception {
    try (Scratch scratch = Scratch.folder()) {
      var benchmark = new ReplayBenchmark(scratch.path());
      switch (args[0]) {
        case "sweep" -> benchmark.sweep();
        case "scale" -> benchmark.scale();
        case "flink" -> benchmark.flink();
        default -> throw new IllegalArgumentException("The parts are sweep, scale and flink.");
      }
    }
  }

  private void sweep() throws Exception {
    Path tape = tape(EVENTS);
    long late = sweep(tape, ONE_LAG).json().at("/policies/0/totals/late").asLong();
    assertThat(late).isPositive().isEqualTo(duckDb(tape));
    double[] seconds =
        Race.medians(
            2, 7, () -> sweep(tape, THOUSAND_LAGS), () -> duckDb(tape), () -> sweep(tape, ONE_LAG));
    row(
        "Sweep of 1,000 policies ("
            + Files.size(tape) / 1_000_000
            + " MB), against DuckDB with one",
        seconds[0],
        seconds[1]);
    row("Sweep of 1,000 policies, against 1", seconds[0], seconds[2]);

    String command = "slackwater compare '" + Cli.scenario("backfill") + "' --engine ";
    seconds = Race.medians(1, 5, () -> launch(command + "sweep"), () -> launch(command + "flink"));
    row("Whole process on ten events: sweep, against Flink", seconds[0], seconds[1]);
  }

  private void scale() throws Exception {
    Path usual = tape(EVENTS);
    Path tenfold = tape(10 * EVENTS);
    double[] seconds =
        Race.medians(1, 3, () -> sweep(tenfold, THOUSAND_LAGS), () -> sweep(usual, THOUSAND_LAGS));
    row(
        "Sweep of 50 million events, against 5 million, in "
            + (Runtime.getRuntime().maxMemory() >> 20)
            + " MB",
        seconds[0],
        seconds[1]);
  }

  private void flink() throws Exception {
    Path tape = tape(EVENTS);
    Path tiny = tape(10);
    List<Duration> lags = LongStream.range(0, 8).mapToObj(Duration::ofSeconds).toList();
    String flags = "--window 1m --lag 0..7s:1s --format json";
    double[] seconds =
        Race.medians(
            1,
            3,
            () -> succeed("compare", tape, flags),
            () -> succeed("compare", tiny, flags),
            () -> PlainFanOut.run(tape, lags),
            () -> PlainFanOut.run(tiny, lags));
    row(
        "Flink engine with 8 policies, against a plain job fanned out to 8",
        seconds[0] - seconds[1],
        seconds[2] - seconds[3]);
  }

  private Path tape(int events) {
    Path tape = folder.resolve(events + ".jsonl");
    succeed(
        "generate --events "
            + events
            + " --rate 1000 --keys 1000 --partitions 1 --delay 200ms --delay-p99 4s --output",
        tape);
    return tape;
  }

  private static Cli sweep(Path tape, String lags) {
    return succeed(
        "compare", tape, "--engine sweep --totals-only --window 1m --format json --lag " + lags);
  }

  private static long duckDb(Path tape) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("SET threads = 2");
      try (ResultSet late = statement.executeQuery(ONE_POLICY_IN_SQL.formatted(tape))) {
        late.next();
        return late.getLong(1);
      }
    }
  }

  private void launch(String command) throws Exception {
    assertThat(Shell.run(folder, command, "").exit()).isZero();
  }

  private static Cli succeed(Object... args) {
    Cli run = Cli.run(args);
    assertThat(run.exit()).as(run.err()).isZero();
    return run;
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
