package io.slackwater.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Serves simulated jobs as Flink's REST API does, under a path: from a store that a request
 * refreshes only afterwards, and at most once in 10 s. Its time moves only by pauses.
 */
public final class StandInCluster implements ClusterWatch.Ticker, AutoCloseable {
  private static final String PREFIX = "/proxy/application_1";

  /** What the server was sent. */
  public record Request(String method, String uri, @Nullable String authorization) {}

  public final List<SimulatedJob> jobs = new ArrayList<>();
  public final List<Request> requests = new CopyOnWriteArrayList<>();
  public String interval = "10 s";
  public boolean hasMetrics = true;

  /** If it is not 0, the status of every reply, whose body is then a page of HTML. */
  public int status;

  private final HttpServer server;
  private final Map<String, Map<String, String>> store = new HashMap<>();
  private long nowMillis;
  private long fetchedMillis = -3_600_000;
  private boolean isFetching;

  public StandInCluster() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + PREFIX;
  }

  @Override
  public synchronized long millis() {
    return nowMillis;
  }

  @Override
  public synchronized void pause(long millis) {
    if (isFetching && hasMetrics) {
      for (SimulatedJob job : jobs) {
        Sample sample = job.at(fetchedMillis / 1000);
        sample.vertices().forEach(it -> store.put(sample.id() + it.id(), metrics(it)));
      }
    }
    isFetching = false;
    nowMillis += millis;
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private synchronized void answer(HttpExchange exchange) throws IOException {
    String uri = exchange.getRequestURI().toString();
    requests.add(
        new Request(
            exchange.getRequestMethod(),
            uri,
            exchange.getRequestHeaders().getFirst("Authorization")));
    Object reply =
        uri.startsWith(PREFIX) && uri.length() < 4096 - "GET  HTTP/1.1".length()
            ? reply(
                exchange.getRequestURI().getPath().substring(PREFIX.length()),
                exchange.getRequestURI().getQuery())
            : null;
    byte[] body =
        status == 0 ? new ObjectMapper().writeValueAsBytes(reply) : "<html>".getBytes(UTF_8);
    exchange.getResponseHeaders().add("Location", url() + "/login");
    // Otherwise each reply waits for a delayed acknowledgement of its headers.
    exchange.getResponseHeaders().add("Connection", "close");
    exchange.sendResponseHeaders(status != 0 ? status : reply == null ? 404 : 200, body.length);
    try (exchange) {
      exchange.getResponseBody().write(body);
    }
  }

  private @Nullable Object reply(String path, @Nullable String query) {
    if (path.equals("/jobmanager/config")) {
      return List.of(Map.of("key", "metrics.fetcher.update-interval", "value", interval));
    }
    if (path.endsWith("/metrics") && nowMillis - fetchedMillis > 10_000) {
      fetchedMillis = nowMillis;
      isFetching = true;
    }
    String[] parts = path.split("/", -1);
    if (parts.length == 6) {
      Map<String, String> metrics = store.getOrDefault(parts[2] + parts[4], Map.of());
      return query == null
          ? metrics.keySet().stream().map(id -> Map.of("id", id)).toList()
          : Arrays.stream(query.substring("get=".length()).split(",", -1))
              .filter(metrics::containsKey)
              .map(id -> Map.of("id", id, "value", metrics.get(id)))
              .toList();
    }
    List<Sample> now = jobs.stream().map(job -> job.at(nowMillis / 1000)).toList();
    if (path.equals("/jobs/overview")) {
      return Map.of(
          "jobs",
          now.stream()
              .map(it -> Map.of("jid", it.id(), "name", it.name(), "state", it.state()))
              .toList());
    }
    for (Sample job : now) {
      if (path.equals("/jobs/" + job.id())) {
        return details(job);
      }
      if (path.equals("/jobs/" + job.id() + "/exceptions")) {
        return Map.of(
            "exceptionHistory",
            Map.of(
                "entries",
                job.failures().stream()
                    .map(
                        it ->
                            Map.of(
                                "timestamp",
                                it.time().toEpochMilli(),
                                "taskName",
                                it.task(),
                                "stacktrace",
                                it.cause()))
                    .toList()));
      }
    }
    return null;
  }

  private static Object details(Sample job) {
    var vertices = new ArrayList<Object>();
    var nodes = new ArrayList<Object>();
    for (Sample.Vertex vertex : job.vertices()) {
      vertices.add(
          Map.of(
              "id", vertex.id(),
              "name", vertex.name(),
              "parallelism", vertex.parallelism(),
              "status", "RUNNING",
              "start-time", job.time().minus(vertex.uptime()).toEpochMilli()));
      nodes.add(
          Map.of(
              "id", vertex.id(),
              "description", vertex.description() + "<br/>",
              "inputs",
                  vertex.inputs().stream()
                      .map(it -> Map.of("id", it.vertex(), "ship_strategy", it.shipping()))
                      .toList()));
    }
    return Map.of(
        "state",
        job.state(),
        "now",
        job.time().toEpochMilli(),
        "vertices",
        vertices,
        "plan",
        Map.of("nodes", nodes));
  }

  private static Map<String, String> metrics(Sample.Vertex vertex) {
    var metrics = new LinkedHashMap<String, String>();
    for (Sample.Task task : vertex.tasks()) {
      String operator = task.index() + "." + spelled(vertex.name()) + ".";
      metrics.put(operator + "currentOutputWatermark", "" + task.outputWatermark());
      metrics.put(task.index() + ".numRecordsIn", "" + task.records());
      metrics.put(task.index() + ".busyTimeMsPerSecond", "NaN");
      Sample.Reader reader = task.reader();
      if (reader == null) {
        metrics.put(task.index() + ".currentInputWatermark", "" + task.inputWatermark());
        metrics.put(operator + "numLateRecordsDropped", "" + task.dropped());
        continue;
      }
      metrics.put(operator + "pendingRecords", "" + reader.pending());
      for (Sample.Partition it : reader.partitions()) {
        metrics.put(
            operator
                + "KafkaSourceReader.topic.%s.partition.%d.currentOffset"
                    .formatted(spelled(it.topic()), it.number()),
            "" + it.offset());
        metrics.put(
            operator + "split." + spelled(it.name()) + ".watermark.currentWatermark",
            "" + it.watermark());
      }
    }
    return metrics;
  }

  private static String spelled(String name) {
    return name.replaceAll("[ .:,]", "_");
  }
}
