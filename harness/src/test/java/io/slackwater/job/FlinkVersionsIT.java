package io.slackwater.job;

import static io.slackwater.testbed.Json.columns;
import static io.slackwater.testbed.Rig.event;
import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.cli.Cli;
import io.slackwater.testbed.Await;
import io.slackwater.testbed.Rig;
import io.slackwater.testbed.StandaloneCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code .ci/flink-versions} gives it a folder of jars for each release of Flink. */
@Tag("slow")
@EnabledIfSystemProperty(named = "slackwater.clusters", matches = ".+")
class FlinkVersionsIT {
  @TempDir Path folder;

  static List<Path> releases() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of(System.getProperty("slackwater.clusters")))) {
      return folders.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void theJobResumesFromASavepointWithAnotherLagAndParallelism(Path jars) throws Exception {
    String version = jars.getFileName().toString();
    String jar =
        version.startsWith("1.")
            ? Cli.ROOT.resolve("jobs-flink-1.20/target/slackwater-job-flink-1.20.jar").toString()
            : StandaloneCluster.JOB_JAR;
    var rig = new Rig(1);
    long day = 86_400;
    // Local days and an automatic lag each use a part of Flink that differs between releases.
    String flags =
        "%s --topic %s --bootstrap-servers %s --profile-topic %2$s.profile --profile-interval 1s --checkpoint-interval 1s --on-late backfill --window 1d"
            .formatted(jar, rig.topic, rig.broker.address());
    rig.send(0, event("a", 10), "oops", event("a", day + 100));
    try (var cluster = StandaloneCluster.ofRelease(folder, 2, jars)) {
      assertThat(cluster.get("/overview").path("flink-version").asText()).isEqualTo(version);
      String job = StandaloneCluster.jobIdIn(flink(cluster, "run -d " + flags + " --lag 5s"));
      // Local days cannot have an automatic lag, so they are a job of their own.
      String days =
          "run %s --topic %s --bootstrap-servers %s --until-end --window 1d --window-zone Asia/Tokyo --lag 0 --name days --output %s";
      assertThat(
              flink(
                  cluster,
                  days.formatted(jar, rig.topic, rig.broker.address(), folder.resolve("days"))))
          .contains("Program execution finished");
      rig.await("results", 1);
      flink(cluster, "stop --savepointPath %s %s".formatted(folder.resolve("saved").toUri(), job));
      Path savepoint;
      try (Stream<Path> saved = Files.list(folder.resolve("saved"))) {
        savepoint = saved.findFirst().orElseThrow();
      }

      rig.send(0, event("a", 20), event("b", 2 * day + 100));
      StandaloneCluster.jobIdIn(
          flink(
              cluster,
              "run -d -p 2 -s %s %s --lag auto --target 99%% --max-lag 1m"
                  .formatted(savepoint.toUri(), flags)));
      rig.await("results", 3);
      Await.until("every event is in a profile", () -> profiled(rig) >= 4);
      assertThat(cluster.logs()).doesNotContain("may be lost", "to RESTARTING");
    }

    assertThat(columns(rig.output("results"), "start", "revision", "count"))
        .containsExactlyInAnyOrder(Rig.at(0) + " 1 1", Rig.at(0) + " 2 2", Rig.at(day) + " 1 1");
    assertThat(columns(rig.output("late"), "id")).containsExactly("a20");
    assertThat(rig.output("dead-letters")).hasSize(1);
    assertThat(profiled(rig)).isEqualTo(4);
    System.out.println("Flink " + version + ": ran, stopped with a savepoint, and resumed.");
  }

  private static String flink(StandaloneCluster cluster, String arguments) throws Exception {
    return cluster.flink(Map.of(), arguments.split(" ", -1));
  }

  private static long profiled(Rig rig) {
    return rig.output("profile").stream().mapToLong(it -> it.at("/totals/received").asLong()).sum();
  }
}
