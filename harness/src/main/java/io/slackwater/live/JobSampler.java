package io.slackwater.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import io.slackwater.message.Printable;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.text.StringEscapeUtils;

/** Takes samples of one job, in a number of requests that is far below that of its tasks. */
final class JobSampler {
  /** Flink refuses a request line of over 4,096 bytes, and a proxy may add to the path. */
  private static final int LONGEST_URL = 3900;

  /** For each source. The task that is furthest behind is read whole, however many it has. */
  private static final int MOST_READER_METRICS = 400;

  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)(?<=://)[^/\\s]*(?=@)|(?<=(?:password|secret|token|key|user\\.info)['\"]?\\s?[=:]\\s?)(?:\"[^\"]*\"|'[^']*'|[^\\s&;]+)");

  private final FlinkRest rest;
  private final String id;
  private final String name;
  private final String path;

  /** The lists of ids that cannot change any more, by vertex and start. */
  private final Map<String, List<MetricIds>> settledIds = new ConcurrentHashMap<>();

  JobSampler(FlinkRest rest, String id, String name) {
    this.rest = rest;
    this.id = id;
    this.name = name;
    this.path = "/jobs/" + escaped(id);
  }

  /** Sets off a fetch of the whole cluster's metrics, if one is due. */
  void askForMetrics() {
    rest.getIfServed(path + "/metrics?get=numRestarts");
  }

  /** {@code clock} gives the sample's time, for the time that the cluster gives, if it does. */
  Sample sample(Function<JsonNode, Instant> clock) {
    JsonNode job = rest.get(path);
    Instant time = clock.apply(job.path("now"));
    if (!job.has("state")) {
      return new Sample(id, name, "GONE", time, List.of(), null, List.of());
    }
    JsonNode plan = job.path("plan").has("nodes") ? job : rest.get(path + "/plan");
    var nodes = new HashMap<String, JsonNode>();
    plan.at("/plan/nodes").forEach(node -> nodes.put(node.path("id").asText(), node));
    Set<String> feeding =
        nodes.values().stream()
            .flatMap(node -> items(node.path("inputs")))
            .map(input -> input.path("id").asText())
            .collect(Collectors.toSet());
    List<Reading> readings =
        rest.each(
            items(job.path("vertices")).toList(),
            vertex -> new Reading(vertex, nodes, feeding, job.path("state").asText()));
    read(readings, Reading::basic);
    read(readings, Reading::ofReaders);
    JsonNode restarts = rest.getIfServed(path + "/metrics?get=numRestarts").at("/0/value");
    return new Sample(
        id,
        name,
        job.path("state").asText(),
        time,
        readings.stream().map(reading -> reading.vertex(time)).toList(),
        restarts.isMissingNode() ? null : restarts.asLong(),
        items(
                rest.getIfServed(path + "/exceptions?maxExceptions=5")
                    .at("/exceptionHistory/entries"))
            .map(JobSampler::failure)
            .toList());
  }

  private record Request(Reading reading, String path) {}

  private void read(List<Reading> readings, Function<Reading, List<String>> ids) {
    var requests = new ArrayList<Request>();
    for (Reading reading : readings) {
      var query = new StringBuilder();
      int room = LONGEST_URL - rest.url().length() - reading.metrics.length();
      for (String metric : ids.apply(reading)) {
        String next = escaped(metric);
        if (!query.isEmpty() && query.length() + next.length() > room) {
          requests.add(new Request(reading, reading.metrics + query));
          query.setLength(0);
        }
        query.append(query.isEmpty() ? "?get=" : ",").append(next);
      }
      if (!query.isEmpty()) {
        requests.add(new Request(reading, reading.metrics + query));
      }
    }
    List<JsonNode> replies = rest.each(requests, request -> rest.get(request.path()));
    for (int i = 0; i < replies.size(); i++) {
      for (JsonNode metric : replies.get(i)) {
        requests
            .get(i)
            .reading()
            .values
            .put(metric.path("id").asText(), metric.path("value").asText());
      }
    }
  }

  /** One vertex, as its metrics come in. */
  private final class Reading {
    private final JsonNode vertex;
    private final String description;
    private final List<Sample.Input> inputs;
    private final String metrics;
    private final List<MetricIds> tasks;
    private final Map<String, String> values = new HashMap<>();

    Reading(JsonNode vertex, Map<String, JsonNode> nodes, Set<String> feeding, String state) {
      String vertexId = vertex.path("id").asText();
      JsonNode node = nodes.getOrDefault(vertexId, vertex);
      this.vertex = vertex;
      this.description =
          StringEscapeUtils.unescapeHtml4(node.path("description").asText().replace("<br/>", "\n"));
      this.inputs =
          items(node.path("inputs"))
              .map(
                  it -> new Sample.Input(it.path("id").asText(), it.path("ship_strategy").asText()))
              .toList();
      this.metrics = path + "/vertices/" + escaped(vertexId) + "/metrics";
      this.tasks =
          state.equals("RUNNING") && status() != Sample.Status.FINISHED
              ? listed(feeding.contains(vertexId))
              : List.of();
    }

    private List<MetricIds> listed(boolean feeds) {
      String run = metrics + vertex.path("start-time");
      if (settledIds.containsKey(run)) {
        return settledIds.get(run);
      }
      int parallelism = vertex.path("parallelism").asInt();
      List<MetricIds> listed =
          MetricIds.ofTasks(
                  rest.get(metrics).findValuesAsText("id"),
                  vertex.path("name").asText(),
                  inputs.isEmpty(),
                  feeds)
              .stream()
              // The store keeps the metrics of tasks that a rescaling did away with.
              .filter(task -> task.index() < parallelism)
              .toList();
      // A source gains ids with its partitions, and any task while it starts.
      if (!inputs.isEmpty()
          && listed.size() == parallelism
          && vertex.path("duration").asLong() > 60_000) {
        settledIds.put(run, listed);
      }
      return listed;
    }

    List<String> basic() {
      return tasks.stream().flatMap(task -> task.basic().stream()).distinct().toList();
    }

    List<String> ofReaders() {
      var ids = new ArrayList<String>();
      if (inputs.isEmpty()) {
        for (MetricIds task :
            tasks.stream()
                .sorted(
                    comparing(MetricIds::lacksPartitions)
                        .thenComparingLong(it -> it.outputWatermark(values)))
                .toList()) {
          if (ids.size() < MOST_READER_METRICS) {
            ids.addAll(task.ofReader());
          }
        }
      }
      return ids;
    }

    Sample.Vertex vertex(Instant now) {
      var topics = new HashMap<String, String>();
      long started = vertex.path("start-time").asLong(-1);
      return new Sample.Vertex(
          vertex.path("id").asText(),
          StringEscapeUtils.unescapeHtml4(vertex.path("name").asText()),
          description,
          vertex.path("parallelism").asInt(),
          status(),
          Duration.ofMillis(
              started > 0 ? now.toEpochMilli() - started : vertex.path("duration").asLong()),
          inputs,
          tasks.stream()
              .map(task -> task.task(values, topic -> topics.computeIfAbsent(topic, this::spelled)))
              .toList());
    }

    /** An id has an underscore for a topic's dot, which the source's name may still have. */
    private String spelled(String topic) {
      return Pattern.compile(Pattern.quote(topic).replace("_", "\\E[._]\\Q"))
          .matcher(vertex.path("name").asText() + "\n" + description)
          .results()
          .map(MatchResult::group)
          .findFirst()
          .orElse(topic);
    }

    private Sample.Status status() {
      int finished = vertex.at("/tasks/FINISHED").asInt();
      boolean starting =
          Stream.of("CREATED", "SCHEDULED", "DEPLOYING", "INITIALIZING")
              .anyMatch(state -> vertex.path("tasks").path(state).asInt() > 0);
      String status = vertex.path("status").asText("RUNNING");
      if (status.equals("FINISHED")) {
        return Sample.Status.FINISHED;
      }
      if (starting || !status.equals("RUNNING")) {
        return Sample.Status.NOT_RUNNING;
      }
      return finished > 0 ? Sample.Status.PARTLY_FINISHED : Sample.Status.RUNNING;
    }
  }

  /** Its root cause, less what looks like a secret: libraries quote their settings. */
  private static Sample.Failure failure(JsonNode entry) {
    List<String> trace = entry.path("stacktrace").asText().lines().toList();
    String cause =
        trace.stream()
            .filter(line -> line.startsWith("Caused by: "))
            .reduce((outer, inner) -> inner)
            .map(line -> line.substring("Caused by: ".length()))
            .orElse(trace.isEmpty() ? entry.path("exceptionName").asText() : trace.get(0));
    return new Sample.Failure(
        Instant.ofEpochMilli(entry.path("timestamp").asLong()),
        entry.path("taskName").asText("").replaceFirst(" - execution #\\d+$", ""),
        Printable.shortened(SECRET.matcher(cause).replaceAll("***"), 300));
  }

  static Stream<JsonNode> items(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false);
  }

  private static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
