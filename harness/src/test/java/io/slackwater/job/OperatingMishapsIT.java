package io.slackwater.job;

import static io.slackwater.testbed.Json.columns;
import static io.slackwater.testbed.Rig.event;
import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.cli.Cli;
import io.slackwater.settings.Settings;
import io.slackwater.testbed.Await;
import io.slackwater.testbed.Broker;
import io.slackwater.testbed.Launched;
import io.slackwater.testbed.LocalBroker;
import io.slackwater.testbed.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What goes wrong around {@code run}, with it as a real process. */
@Tag("slow")
class OperatingMishapsIT {
  @TempDir Path folder;

  @Test
  void aSecondRunIsRefusedUntilTheFirstCrashesAndACopyOfTheFolderResumesFromTheNewestState()
      throws Exception {
    var rig = new Rig(1);
    rig.send(0, event("a", 10), event("a", 70));
    try (var first = run(rig, "state-backend: rocksdb")) {
      first.awaitLine("Running.");
      rig.await("results", 1);

      Cli second = Cli.run("run", folder.resolve("job.yaml"));

      assertThat(second.exit()).isEqualTo(2);
      assertThat(second.err()).contains("already running");
    }
    Path state = folder.resolve("state");
    List<Path> ofTheCrash = checkpointsIn(state);
    assertThat(ofTheCrash).isNotEmpty();

    rig.send(0, event("a", 20));
    try (var resumed = run(rig, "state-backend: rocksdb")) {
      rig.await("results", 2);
      resumed.await(() -> ofTheCrash.stream().noneMatch(Files::exists));
    }
    Path copy = folder.resolve("copy");
    FileUtils.copyDirectory(state.toFile(), copy.toFile(), false);
    FileUtils.deleteDirectory(state.toFile());

    rig.send(0, event("a", 30));
    try (var elsewhere = run(rig, "state-backend: rocksdb", "checkpoint-dir: copy")) {
      rig.await("results", 3);
      elsewhere.stop();
    }
    assertThat(checkpointsIn(copy)).isEmpty();
    assertThat(columns(rig.output("results"), "revision", "count"))
        .containsExactly("1 1", "2 2", "3 3");
  }

  @Test
  void transactionsThatKafkaHasAbortedOrForgottenLoseNothingOrEndWithTheSteps() throws Exception {
    try (var server =
        LocalBroker.inOwnProcess(
            "transactional.id.expiration.ms=3000",
            "transaction.remove.expired.transaction.cleanup.interval.ms=200",
            "transaction.abort.timed.out.transaction.cleanup.interval.ms=200")) {
      Broker broker = server.plain();
      pausedPastItsTransactionTimeout(new Rig(broker, broker.newTopic(1)));
      resumedOnceItsIdsAreForgotten(new Rig(broker, broker.newTopic(1)));
    }
  }

  @Test
  void aCheckpointFolderThatCannotBeWrittenIsNamed() throws Exception {
    var rig = new Rig(1);
    Files.writeString(folder.resolve("file"), "");
    try (var refused = run(rig, "checkpoint-dir: file/state")) {
      assertThat(refused.awaitExit()).isEqualTo(3);
      assertThat(refused.log())
          .contains("Cannot keep checkpoints", "Not a directory")
          .doesNotContain("Running.");
    }

    try (var run = run(rig)) {
      run.await(
          () ->
              run.log().contains("Running.") && !checkpointsIn(folder.resolve("state")).isEmpty());
      run.signal("STOP");
      Files.move(folder.resolve("state"), folder.resolve("moved"));
      Files.writeString(folder.resolve("state"), "");
      run.signal("CONT");

      run.awaitLine("Checkpoints cannot be written");
      run.signal("TERM");
      assertThat(run.awaitExit()).as(run.log()).isEqualTo(3);
    }
  }

  private void pausedPastItsTransactionTimeout(Rig rig) throws IOException {
    try (var run = run(rig, "checkpoint-interval: 5s", "transaction-timeout: 10s")) {
      run.awaitLine("Running.");
      // Just after a checkpoint, so that the transaction is open for a while.
      Path checkpoints = checkpointsIn(folder.resolve("state")).get(0);
      run.await(() -> Files.exists(checkpoints.resolve("chk-1/_metadata")));
      rig.send(0, event("a", 10), event("a", 70));
      run.await(() -> transactions(rig).contains(TransactionState.ONGOING));
      run.signal("STOP");
      run.await(() -> transactions(rig).isEmpty());
      run.signal("CONT");

      run.await(() -> !rig.output("results").isEmpty());
      assertThat(run.stop()).doesNotContain("may be lost");
    }
    assertThat(columns(rig.output("results"), "revision", "count")).containsExactly("1 1");
  }

  private void resumedOnceItsIdsAreForgotten(Rig rig) throws IOException {
    rig.send(0, event("a", 10), event("a", 70));
    // With no checkpoint before it, the savepoint is what commits the result.
    try (var run = run(rig, "checkpoint-interval: 7m")) {
      run.await(
          () ->
              run.log().contains("Running.")
                  && transactions(rig).contains(TransactionState.ONGOING));
      run.stop();
    }
    Await.until("Kafka has forgotten the job", () -> transactions(rig).isEmpty());
    Path mark;
    try (Stream<Path> files = Files.walk(folder.resolve("state/" + rig.topic + ".results"))) {
      mark = files.filter(file -> file.endsWith("committed")).findFirst().orElseThrow();
    }

    Files.move(mark, folder.resolve("mark"));
    try (var unproven = run(rig)) {
      assertThat(unproven.awaitExit()).isEqualTo(3);
      assertThat(unproven.log())
          .contains("Kafka has forgotten", "delivery: at-least-once")
          .doesNotContain("Running.", "\tat ");
    }

    Files.move(folder.resolve("mark"), mark);
    rig.send(0, event("a", 20));
    try (var run = run(rig)) {
      rig.await("results", 2);
      assertThat(run.stop()).doesNotContain("restarts", "Warning");
    }
    assertThat(columns(rig.output("results"), "revision", "count")).containsExactly("1 1", "2 2");
  }

  private Launched run(Rig rig, String... lines) throws IOException {
    Settings usual =
        Rig.yaml(
            "{window: 1m, lag: 5s, on-late: backfill, checkpoint-interval: 500ms, checkpoint-dir: state, topic: %s, bootstrap-servers: '%s'}"
                .formatted(rig.topic, rig.broker.address()));
    Files.writeString(
        folder.resolve("job.yaml"),
        (lines.length == 0 ? usual : Rig.yaml(lines).over(usual)).toYaml());
    return new Launched(folder, "run", "job.yaml");
  }

  private static List<TransactionState> transactions(Rig rig)
      throws ExecutionException, InterruptedException {
    try (Admin admin = rig.broker.admin()) {
      return admin.listTransactions().all().get().stream()
          .filter(each -> each.transactionalId().startsWith(rig.topic + ".results-results"))
          .map(TransactionListing::state)
          .toList();
    }
  }

  private static List<Path> checkpointsIn(Path state) throws IOException {
    try (Stream<Path> folders = Files.walk(state, 2)) {
      return folders.filter(path -> path.getFileName().toString().matches("[0-9a-f]{32}")).toList();
    }
  }
}
