package io.slackwater.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is lost, in the user's terms. Each tape's figures can be worked out by hand. */
@Tag("slow")
final class CostTest {
  private static final String CLOSES_ALL = "2026-01-01T00:01:50Z,a,PAID,1\n";

  /**
   * With 10 s windows and no lag, the test order closes the first window. The sale and the refund
   * after it need a lag of 2.001 s, and b's sale needs 20.001 s.
   */
  private static final String ORDERS =
      """
      event_time,shop,status,amount
      2026-01-01T00:00:01Z,a,PAID,100
      2026-01-01T00:00:12Z,a,TEST,999
      2026-01-01T00:00:02Z,a,PAID,5.50
      2026-01-01T00:00:03Z,a,PAID,-5.50
      2026-01-01T00:00:30Z,a,PAID,880
      2026-01-01T00:00:04Z,b,PAID,4
      2026-01-01T00:00:31Z,b,PAID,5
      ,b,TEST,
      """;

  private static final String FIELDS = "--key shop --value amount --where status!=TEST";

  @TempDir Path folder;

  private Cli run(String command, String tape, String flags) {
    return Cli.run(
        tape.getBytes(UTF_8),
        Map.of(),
        InstantSource.fixed(Cli.NOW),
        command,
        "- --format json",
        flags);
  }

  private static String texts(JsonNode node, String... names) {
    return Stream.of(names).map(name -> node.path(name).asText()).collect(joining(" "));
  }

  /** One event arrives each second. */
  private static String stream(
      int events, IntFunction<String> source, IntUnaryOperator delaySeconds) {
    return "event_time,arrival_time,source\n"
        + IntStream.range(0, events)
            .mapToObj(
                i ->
                    "%d,%d,%s\n"
                        .formatted(
                            1_767_225_600 + i - delaySeconds.applyAsInt(i),
                            1_767_225_601 + i,
                            source.apply(i)))
            .collect(joining());
  }

  @ParameterizedTest
  @ValueSource(strings = {"--window 10s --engine both", "--session-gap 5s"})
  void aRefundCancelsInASumAndNotInAShare(String windows) {
    Cli run = run("compare", ORDERS, FIELDS + " --lag 0 --by value --each key " + windows);
    JsonNode policy = run.json().at("/policies/0");

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(texts(run.json().path("tape"), "events", "filtered", "rejected")).isEqualTo("6 2 0");
    assertThat(texts(policy.at("/totals/value"), "received", "accepted", "late", "lost"))
        .isEqualTo("989 985 4 4");
    assertThat(policy.path("each"))
        .map(each -> texts(each, "name", "received", "lost"))
        .containsExactly("b 9 4", "a 991 11");
    assertThat(run.json().path("conclusion").asText()).contains("1.5% of the value", "key b");
  }

  @ParameterizedTest
  @CsvSource({
    "--max-lost 50%, 0",
    "--max-lost 49.9%, 1",
    "--max-lost 1.5% --by value, 0",
    "--max-lost 1.4% --by value, 1",
    "--max-lost 44% --by value --each key, 1",
    "--max-lost 45% --by value --each key, 0",
    "--max-lost 0% --on-late backfill, 0",
    "--max-late 49% --on-late backfill --by value, 1"
  })
  void aBudgetHoldsToTheLastDigit(String budget, int exit) {
    assertThat(
            run("compare", ORDERS, FIELDS + " --window 10s --lag 0 --engine sweep " + budget)
                .exit())
        .isEqualTo(exit);
  }

  @Test
  void rejectedRecordsAreLostAndEveryVerdictSaysSo() {
    String tape = ORDERS + "soon,a,PAID,1\n" + CLOSES_ALL;
    String flags = FIELDS + " --window 10s --lag 1m --engine sweep ";

    Cli late = run("compare", tape, flags + "--max-late 0%");

    assertThat(late.exit()).isOne();
    assertThat(late.json().at("/budget/verdict").asText()).contains("1 of 8 records");
    assertThat(run("compare", tape, flags + "--max-lost 12%").exit()).isEqualTo(1);
    assertThat(run("compare", tape, flags + "--max-lost 12% --by value").exit()).isEqualTo(1);
    assertThat(run("compare", tape, flags + "--max-lost 13%").exit()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "--window 10s --target 98.5% --by value, 0, ''",
    "--window 10s --target 99% --by value, 2001, ''",
    "--window 10s --target 98.5% --by value --each key, 20001, b",
    "--window 10s --target 50% --each key, 0, ''",
    "--session-gap 5s --target 98.5% --by value --each key, 21001, b"
  })
  void aTargetCanBeInMoneyAndForEachKey(String flags, long lagMs, String decidedBy) {
    JsonNode tuning = run("tune", ORDERS, FIELDS + " --no-verify " + flags).json();

    assertThat(tuning.at("/recommended/lagMs").asLong())
        .isBetween(lagMs, lagMs + (flags.contains("session") ? 20 : 0));
    assertThat(tuning.at("/recommended/decidedBy").asText()).isEqualTo(decidedBy);
    assertThat(tuning.path("grounds").toString().contains("has only 2 events"))
        .isEqualTo(!decidedBy.isEmpty());
  }

  @Test
  void theWrittenJobKeepsItsGoalAndItsFilterAndRunsOnThem() throws IOException {
    Path tape = Files.writeString(folder.resolve("orders.csv"), ORDERS);
    Path job = folder.resolve("job.yaml");

    Cli.run(
        "tune",
        tape,
        "--key shop,status --value amount --where status!=TEST --where shop=a,b",
        "--window 10s --target 99% --by value --max-wait 3s --no-verify --write",
        job);
    Cli run = Cli.run("run", job);

    assertThat(job)
        .content()
        .contains("target: 99%", "max-lost: 1%", "by: value", "missing-value: reject", "shop=a,b");
    assertThat(Cli.run("compare", job, "--engine sweep").exit()).isZero();
    assertThat(Cli.run("compare", job, "--engine sweep --lag 0").exit()).isEqualTo(1);
    assertThat(run.out()).contains("Read 6 events", "1 late", "Left out by where: 2 records");
    assertThat(folder.resolve("job-output/results.jsonl"))
        .content()
        .contains("[\\\"a\\\",\\\"PAID\\\"]")
        .doesNotContain("999");
  }

  @Test
  void aMisspeltFieldOrTextIsNamed() {
    String flags = " --window 10s --lag 0 --engine sweep";

    assertThat(run("compare", ORDERS, "--where staus!=TEST" + flags).err())
        .contains("no field \"staus\"", "status");
    assertThat(run("compare", ORDERS, "--key shop,staus" + flags).err())
        .contains("no field \"staus\"");
    assertThat(run("compare", ORDERS, "--where status=paid" + flags).err())
        .contains("keeps none", "\"PAID\"");
  }

  @Test
  void aMissingValueIsCountedUntilItIsSaidToBeMeant() {
    String tape = ORDERS + "2026-01-01T00:00:32Z,a,PAID,\n" + CLOSES_ALL;
    String flags = FIELDS + " --window 10s --lag 1m";

    Cli counted = run("doctor", tape, flags);
    Cli meant = run("doctor", tape, flags + " --missing-value zero");

    assertThat(counted.json().at("/tape/missingValues").asLong()).isEqualTo(1);
    assertThat(List.of(counted.exit(), meant.exit())).containsExactly(1, 0);
    assertThat(counted.err()).contains("\"amount\" is missing");
    assertThat(meant.err()).doesNotContain("missing");
  }

  @Test
  void aNamedValueThatHasGoneIsRejectedWhileANullOrAGuessIsNot() throws IOException {
    Path tape =
        Files.writeString(
            folder.resolve("renamed.jsonl"),
            """
    {"ts":1772442001000,"value":5}
    {"ts":1772442002000,"value":null}
    {"ts":1772442003000,"total":7}
    {"ts":1772442030000,"value":1}
    """);
    String flags = "--window 10s --lag 0 --format json";
    JsonNode named = Cli.run("doctor", tape, flags, "--value value").json();

    assertThat(texts(named.path("tape"), "events", "rejected", "missingValues")).isEqualTo("3 1 1");
    assertThat(named.path("findings").findValuesAsText("code"))
        .contains("missing-value")
        .doesNotContain("unreadable-records");
    assertThat(Cli.run("doctor", tape, flags).json().at("/tape/rejected").asInt()).isZero();
    assertThat(
            Cli.run("doctor", tape, flags, "--value value --missing-value zero")
                .json()
                .at("/tape/rejected")
                .asInt())
        .isZero();
  }

  @Test
  void aBaselineNamesTheSourcesThatChanged() throws IOException {
    Path before =
        Files.writeString(folder.resolve("before.csv"), stream(300, i -> "s" + i % 3, i -> 0));
    String now = stream(300, i -> i % 3 == 2 ? "new" : "s" + i % 3, i -> i % 6 == 1 ? 30 : 0);

    JsonNode baseline =
        run("compare", now, "--window 10s --lag 0 --engine sweep --baseline " + before)
            .json()
            .path("baseline");

    assertThat(baseline.at("/policies/0/totals/late").asLong()).isZero();
    assertThat(baseline.path("sources"))
        .map(each -> each.path("name").asText() + " " + texts(each.path("now"), "received", "late"))
        .containsExactly("s1 100 50", "new 100 0", "s2 0 0");
  }

  @Test
  void aWarningAboutTheBaselineReachesTheReport() throws IOException {
    Path before =
        Files.writeString(folder.resolve("before.csv"), "ts,value\n1767225601,1\n1767225602,\n");
    Path page = folder.resolve("page.html");

    run(
        "compare",
        "ts,value\n1767225601,1\n",
        "--window 10s --lag 0 --engine sweep --baseline " + before + " --report " + page);

    assertThat(page).content().contains("is missing from 1 of 2 events", "about the baseline tape");
  }

  @Test
  void aLongWaitGetsACureAndAFailedHoldoutAMargin() {
    String tape = stream(1000, i -> "s", i -> i == 900 ? 400 : i % 100 == 50 ? 60 : 0);

    JsonNode tuning = run("tune", tape, "--window 10s --target 100% --no-verify").json();

    assertThat(tuning.path("alternatives"))
        .map(way -> texts(way, "lagMs", "allowedLatenessMs", "onLate", "lost", "revisions"))
        .containsExactly(
            "420000 0 side-output 0 0", "50000 360000 side-output 0 1", "50000 0 backfill 0 1");
    assertThat(tuning.path("conclusion").asText())
        .startsWith("Use a lag of 9m.")
        .contains("--lag 50s --allowed-lateness 6m", "1 revision")
        .doesNotContain("backfill", "7m");
    assertThat(List.of(tuning.at("/rounded/lagMs").asLong(), tuning.at("/advised/lagMs").asLong()))
        .containsExactly(420_000L, 540_000L);
    // The first straggler's window ended before the tape began.
    assertThat(tuning.at("/candidates/0/worstWindow/accepted").asLong()).isPositive();
  }

  @Test
  void aKeyInSeveralPartitionsGetsBothOfKafkaStreamsFigures() {
    String tape =
        "ts,key,partition\n1767225601,a,0\n1767225621,%s,1\n1767225602,a,0\n1767225631,b,1\n";
    String flags = "--window 10s --rules kafka-streams";

    assertThat(
            run("compare", tape.formatted("a"), flags + " --lag 0")
                .json()
                .at("/warnings/0")
                .asText())
        .contains("0% is late", "up to 25%");
    assertThat(run("tune", tape.formatted("a"), flags).json().path("conclusion").asText())
        .contains("up to 25%");
    assertThat(run("compare", tape.formatted("b"), flags + " --lag 0").json().path("warnings"))
        .isEmpty();
  }

  @Test
  void helpHasNoDoubledPercentSign() {
    assertThat(Cli.run("tune --help").out()).contains("99.9%").doesNotContain("%%");
  }
}
