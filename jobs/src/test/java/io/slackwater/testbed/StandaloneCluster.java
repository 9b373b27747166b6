package io.slackwater.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A JobManager and a TaskManager in JVMs of their own. Their class path holds what a Flink
 * distribution's does, so a jar that lacks a class of its own fails here as it would there.
 */
public final class StandaloneCluster implements AutoCloseable {
  public static final String JOB_JAR =
      Path.of("../jobs/target/slackwater-job.jar").toAbsolutePath().normalize().toString();

  private static final Pattern FLINK_OWN =
      Pattern.compile(
          "(flink-(?!connector-kafka|table|test)|slf4j-|snakeyaml-engine|kryo|minlog|objenesis|reflectasm|javassist|jsr305|snappy-java|lz4-java"
              + "|frocksdbjni|async-profiler|commons-(cli|io|lang3|math3|compress|text|collections|codec)).*\\.jar");
  private static final Pattern JOB_ID = Pattern.compile("(?<=JobID )[0-9a-f]{32}");

  private final Path folder;
  private final String classPath;
  private final int port = Ports.free();
  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final List<String> application;
  private Process jobManager;
  private Process taskManager;
  private int started;

  public StandaloneCluster(Path folder, int slots) throws IOException {
    this(folder, slots, "", List.of());
  }

  /** With {@code application}, the arguments of the job jar, it runs that in application mode. */
  public StandaloneCluster(Path folder, int slots, String moreConfig, List<String> application)
      throws IOException {
    this(folder, slots, moreConfig, application, ownFlink());
  }

  /** Of the release whose jars are in this folder, and not of the one that the tests run on. */
  public static StandaloneCluster ofRelease(Path folder, int slots, Path jars) throws IOException {
    return ofRelease(folder, slots, jars, "");
  }

  /** A key in {@code moreConfig} replaces the one that the tests usually set. */
  public static StandaloneCluster ofRelease(Path folder, int slots, Path jars, String moreConfig)
      throws IOException {
    return new StandaloneCluster(folder, slots, moreConfig, List.of(), jars + File.separator + "*");
  }

  private StandaloneCluster(
      Path folder, int slots, String moreConfig, List<String> application, String classPath)
      throws IOException {
    this.classPath = classPath;
    this.folder = folder;
    this.application = application;
    Files.writeString(
        folder.resolve("config.yaml"),
        """
        jobmanager.rpc.address: 127.0.0.1
        jobmanager.bind-host: 127.0.0.1
        jobmanager.rpc.port: %d
        rest.address: 127.0.0.1
        rest.bind-address: 127.0.0.1
        rest.port: %d
        taskmanager.host: 127.0.0.1
        taskmanager.bind-host: 127.0.0.1
        taskmanager.numberOfTaskSlots: %d
        taskmanager.cpu.cores: 2
        taskmanager.memory.task.heap.size: 512m
        taskmanager.memory.task.off-heap.size: 0m
        taskmanager.memory.framework.heap.size: 128m
        taskmanager.memory.framework.off-heap.size: 128m
        taskmanager.memory.network.min: 64m
        taskmanager.memory.network.max: 64m
        taskmanager.memory.managed.size: 128m
        taskmanager.memory.jvm-metaspace.size: 256m
        taskmanager.memory.jvm-overhead.min: 192m
        taskmanager.memory.jvm-overhead.max: 192m
        heartbeat.interval: 1s
        heartbeat.timeout: 60s
        pekko.ask.timeout: 60s
        metrics.fetcher.update-interval: 200ms
        web.refresh-interval: 200ms
        restart-strategy.type: fixed-delay
        restart-strategy.fixed-delay.attempts: 200
        restart-strategy.fixed-delay.delay: 1s
        """
                .formatted(Ports.free(), port, slots)
                .lines()
                .filter(
                    line ->
                        moreConfig.lines().noneMatch(it -> it.startsWith(line.split(" ", 2)[0])))
                .collect(joining("\n", "", "\n"))
            + moreConfig);
    jobManager = startJobManager();
    taskManager = daemon("org.apache.flink.runtime.taskexecutor.TaskManagerRunner");
    try {
      Await.until(
          "the cluster is up",
          () -> {
            assertThat(jobManager.isAlive() && taskManager.isAlive()).as(this::logs).isTrue();
            return get("/overview").path("slots-total").asInt() >= slots;
          });
    } catch (AssertionError e) {
      close();
      throw e;
    }
  }

  /** HOST:PORT of its REST interface. */
  public String address() {
    return "127.0.0.1:" + port;
  }

  /** Runs Flink's own {@code flink} command, and returns what it printed. */
  public String flink(Map<String, String> environment, String... arguments)
      throws IOException, InterruptedException {
    ProcessBuilder builder = java("org.apache.flink.client.cli.CliFrontend", List.of(arguments));
    builder.environment().putAll(environment);
    Process client = builder.start();
    try {
      assertThat(client.waitFor(Await.DEADLINE.toSeconds(), TimeUnit.SECONDS)).isTrue();
    } finally {
      client.destroyForcibly();
    }
    return Files.readString(builder.redirectOutput().file().toPath());
  }

  /** The id in the output of {@code flink run}. */
  public static String jobIdIn(String output) {
    return JOB_ID
        .matcher(output)
        .results()
        .map(MatchResult::group)
        .findFirst()
        .orElseThrow(() -> new AssertionError(output));
  }

  /** SIGKILL, then a new TaskManager. */
  public void killTaskManager() throws IOException, InterruptedException {
    taskManager.destroyForcibly().waitFor();
    taskManager = daemon("org.apache.flink.runtime.taskexecutor.TaskManagerRunner");
  }

  /** SIGKILL, then a new JobManager. */
  public void killJobManager() throws IOException, InterruptedException {
    jobManager.destroyForcibly().waitFor();
    jobManager = startJobManager();
  }

  /** The answer of the REST interface; empty while it is not up. */
  public JsonNode get(String path) throws InterruptedException {
    var request =
        HttpRequest.newBuilder(URI.create("http://" + address() + path))
            .timeout(Duration.ofSeconds(60))
            .build();
    try {
      return Json.parse(http.send(request, HttpResponse.BodyHandlers.ofString()).body());
    } catch (IOException notUp) {
      return Json.parse("{}");
    }
  }

  public int finishedJobs() throws InterruptedException {
    return get("/overview").path("jobs-finished").asInt();
  }

  /** All that its processes have logged. */
  public String logs() {
    var text = new StringBuilder();
    try {
      for (int number = 1; number <= started; number++) {
        text.append(new String(Files.readAllBytes(folder.resolve(number + ".log")), UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  @Override
  public void close() {
    for (Process process : List.of(taskManager, jobManager)) {
      process.destroyForcibly().onExit().join();
    }
  }

  private Process startJobManager() throws IOException {
    if (application.isEmpty()) {
      return daemon("org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint");
    }
    var arguments =
        new ArrayList<>(List.of("--jars", "local://" + JOB_JAR, "--configDir", folder.toString()));
    arguments.addAll(application);
    return java(
            "org.apache.flink.container.entrypoint.StandaloneApplicationClusterEntryPoint",
            arguments)
        .start();
  }

  private Process daemon(String mainClass) throws IOException {
    return java(mainClass, List.of("--configDir", folder.toString())).start();
  }

  private static String ownFlink() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(entry -> FLINK_OWN.matcher(new File(entry).getName()).matches())
        .collect(joining(File.pathSeparator));
  }

  private ProcessBuilder java(String mainClass, List<String> arguments) {
    var command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx768m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + folder,
                "-cp",
                classPath,
                mainClass));
    command.addAll(arguments);
    var builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(++started + ".log").toFile());
    builder.environment().put("FLINK_CONF_DIR", folder.toString());
    return builder;
  }
}
