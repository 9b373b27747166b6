package io.slackwater.cli;

import static io.slackwater.live.SimulatedJob.BUSY;
import static io.slackwater.live.SimulatedJob.silentFor;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import io.slackwater.live.Sample;
import io.slackwater.live.SimulatedJob;
import io.slackwater.live.StandInCluster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterDoctorTest {
  private static final SimulatedJob.Feed SILENT = silentFor(41 * 60);

  private StandInCluster cluster;

  @BeforeEach
  void start() throws IOException {
    cluster = new StandInCluster();
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  private SimulatedJob job(String name) {
    var job = new SimulatedJob();
    job.name = name;
    cluster.jobs.add(job);
    return job;
  }

  /** URL stands for the cluster's. */
  private Cli doctor(String arguments) {
    var out = new ByteArrayOutputStream();
    var err = new StringWriter();
    var host =
        new Host(
            InputStream.nullInputStream(),
            out,
            new PrintWriter(err, true),
            Map.of("TOKEN", "hunter2"),
            InstantSource.fixed(Cli.NOW),
            false,
            false);
    List<String> words =
        List.of(("doctor " + arguments.replace("URL", cluster.url())).split(" ", -1));
    int exit = Main.run(words, host, List.of(new DoctorCommand(cluster))).number;
    assertThat(out + " " + err).doesNotContain("hunter2", "\tat ");
    return new Cli(
        exit,
        out.toString(UTF_8).replace(cluster.url(), "http://localhost:8081"),
        err.toString().replace('\n', ' '));
  }

  @Test
  void theManualShowsWhatIsPrinted() throws IOException {
    job("revenue").reading("orders", 2, BUSY, BUSY, BUSY, SILENT);

    Cli run = doctor("URL");

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.err()).startsWith("Watching 1 job at");
    assertThat(cluster.millis()).isLessThan(22_000);
    assertThat(Files.readString(Cli.ROOT.resolve("docs/running-job.md")))
        .contains(run.out().substring(0, run.out().indexOf("\nJob ")));
  }

  @Test
  void theJsonFitsItsSchemaAndPutsTheWorstJobFirst() throws IOException {
    job("alpha").reading("orders", 1, BUSY);
    job("beta").reading("busy.eu", 1, BUSY, SILENT);
    job("gamma").reading("orders", 1, BUSY).state = "CREATED";

    Cli run = doctor("URL --format json");

    assertThat(SchemasTest.errors("doctor-live", run.out(), InputFormat.JSON)).isEmpty();
    assertThat(SchemasTest.errors("doctor-live", "{}", InputFormat.JSON)).isNotEmpty();
    assertThat(run.json().findValuesAsText("status")).containsExactly("faulty", "sound", "unknown");
    assertThat(run.json().at("/jobs/0/findings/0/culprits/0").asText()).isEqualTo("busy.eu-1");
  }

  @ParameterizedTest
  @CsvSource({
    "URL/ --job alpha",
    "URL --job 00000000000000000000000005899B5E",
    "URL/#/job/running/00000000000000000000000005899b5e/overview"
  })
  void oneJobIsPickedByNameOrIdOrByItsPage(String arguments) {
    job("alpha").reading("orders", 1, BUSY);
    job("beta").reading("orders", 1, BUSY, SILENT);

    Cli run = doctor(arguments.replaceAll("(?i)05899b5e", "%08x".formatted("alpha".hashCode())));

    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.out()).startsWith("alpha is sound");
    assertThat(cluster.millis()).isLessThan(12_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '^',
      value = {
        "text       ^ <b>\"a\"|\\u001b[2J\\u000a# b",
        "markdown   ^ \\<b\\>\"a\"\\|\\\\u001b\\[2J\\\\u000a\\# b",
        "csv        ^ <b>\"\"a\"\"|",
        "prometheus ^ slackwater_doctor_healthy{name=\"<b>\\\"a\\\"|\\\\u001b[2J\\n# b\""
      })
  void namesFromTheClusterStayText(String format, String shown) {
    String name = "<b>\"a\"|\u001b[2J\n# b";
    job(name).reading(name + "&+%", 1, BUSY, SILENT);

    Cli run = doctor("URL --format " + format);

    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).contains(shown, "stalled-partition").doesNotContain("\u001b");
  }

  @Test
  void aFailuresRootCauseIsShownWithoutItsSecrets() {
    SimulatedJob job = job("revenue").reading("orders", 1, BUSY);
    job.state = "RESTARTING";
    String trace =
        "Outer\n\tat A.b\nCaused by: NoLogin: db://me:hunter2@host?password=hunter2&x=1\n\tat C.d";
    job.failures = List.of(new Sample.Failure(SimulatedJob.START, "Sink", trace));

    assertThat(doctor("URL --format json").out())
        .contains("NoLogin: db://***@host?password=***&x=1");
  }

  @ParameterizedTest
  @CsvSource({
    "URL --rest bearer.auth.token=${TOKEN}, Bearer hunter2",
    "URL --rest basic.auth.user.info=me:hunter2, Basic bWU6aHVudGVyMg==",
    "WITH-USER, Basic bWU6aHVudGVyMg=="
  })
  void itSendsOnlyGetsUnderThePrefixWithItsCredentials(String arguments, String header) {
    job("revenue").reading("orders", 1, BUSY);

    Cli run = doctor(arguments.replace("WITH-USER", cluster.url().replace("//", "//me:hunter2@")));

    assertThat(run.exit()).isZero();
    assertThat(cluster.requests)
        .isNotEmpty()
        .allMatch(
            it -> it.method().equals("GET") && it.uri().startsWith("/proxy/application_1/job"))
        .allMatch(it -> header.equals(it.authorization()));
  }

  @ParameterizedTest
  @CsvSource({
    "200, 2, is not Flink's REST API",
    "404, 2, is not Flink's REST API",
    "401, 2, refuses access (HTTP 401)",
    "302, 2, which is never followed",
    "503, 3, is not answering (HTTP 503)"
  })
  void aServerThatIsNoClusterIsToldApart(int status, int exit, String message) {
    cluster.status = status;

    Cli run = doctor("URL --rest bearer.auth.token=hunter2");

    assertThat(run.exit()).isEqualTo(exit);
    assertThat(run.err()).contains(message);
    assertThat(cluster.requests).allMatch(it -> it.uri().endsWith("/jobs/overview"));
  }

  @Test
  void aClusterThatIsEmptyOrBlindOrDownSaysSo() {
    assertThat(doctor("URL").err()).contains("has no running jobs.");
    job("old").reading("orders", 1, BUSY).state = "FAILED";
    assertThat(doctor("URL").err()).contains("\"old\" has ended, as FAILED");
    job("revenue").reading("orders", 1, BUSY);
    cluster.hasMetrics = false;
    assertThat(doctor("URL").err()).contains("shows no metrics", "query-service");
    cluster.interval = "0";
    assertThat(doctor("URL").err()).contains("is 0, which turns them off");
    cluster.interval = "1000 d";
    assertThat(doctor("URL").err()).contains("is over an hour");
    cluster.close();
    assertThat(doctor("URL").err()).contains("is not answering (no connection)");
  }

  @Test
  @Tag("slow")
  void anAnswerPastTheLimitIsRefused() {
    job("x".repeat(64 << 20)).reading("orders", 1, BUSY);

    Cli run = doctor("URL");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("/jobs/overview", "over the limit of 64 MB");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "URL --job revenu                       | Did you mean \"revenue\"?",
        "URL --lag 5s                           | --lag: does not go with a cluster",
        "URL orders.jsonl                       | Give a cluster's URL alone",
        "URL?token=hunter2                      | Expected a URL with no query",
        "URL --rest bearer.auth.tokn=hunter2    | Did you mean \"bearer.auth.token\"?",
        "URL --rest hunter2                     | expected NAME=VALUE",
        "URL --rest ssl.truststore.location=nil | ssl.* properties are unusable",
        "orders.jsonl --job revenue             | --job: goes with a cluster",
        "localhost:8081                         | give its URL: http://localhost:8081"
      })
  void aMistakeIsExplained(String arguments, String message) {
    job("revenue").reading("orders", 1, BUSY);

    Cli run = doctor(arguments);

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  @Test
  @Tag("slow")
  void aThousandTasksTakeFewRequests() {
    var partitions = new SimulatedJob.Feed[2000];
    Arrays.fill(partitions, BUSY);
    partitions[1777] = SILENT;
    job("revenue").reading("orders", 500, partitions);

    Cli run = doctor("URL");

    assertThat(run.out()).contains("partition 1777 of orders is silent");
    assertThat(cluster.requests).hasSizeLessThan(130);
    System.out.println("1,000 tasks took " + cluster.requests.size() + " requests.");
  }

  @Test
  @Tag("slow")
  void manySpareReadersDoNotCrowdOutThoseThatRead() {
    job("revenue").reading("orders", 300, BUSY);

    assertThat(doctor("URL").out()).contains("299 of the 300 readers", "slackwater record orders");
  }

  @Test
  @Tag("slow")
  void theCommandThatItOffersTriesTheCure(@TempDir Path folder) throws IOException {
    job("revenue").reading("orders", 2, BUSY, BUSY, BUSY, SILENT);
    Path tape = folder.resolve("orders.jsonl");
    var lines = new StringBuilder();
    for (int second = 0; second < 300; second++) {
      lines.append(
          "{\"event_time\":\"%s\",\"arrival_time\":\"%1$s\",\"partition\":%d}\n"
              .formatted(Cli.NOW.plusSeconds(second), second % 3));
    }
    Files.writeString(tape, lines);
    String offered =
        doctor("URL --format json").json().at("/jobs/0/findings/0/commands/1").asText();
    String flags =
        offered.replace("slackwater compare orders.jsonl ", "") + " --max-lost 0% --engine sweep";

    assertThat(Cli.run("compare", tape, flags).exit()).isZero();
    assertThat(Cli.run("compare", tape, flags.replace(" --idle-timeout 1m", "")).exit())
        .isEqualTo(1);
  }
}
