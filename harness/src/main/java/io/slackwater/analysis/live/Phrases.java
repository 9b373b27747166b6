package io.slackwater.analysis.live;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.slackwater.live.Sample;
import io.slackwater.message.Printable;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/** The parts of sentences that several checks use. */
final class Phrases {
  private static final int MOST_NAMED = 5;

  private Phrases() {}

  /** {@code a, b and c}. */
  static String listed(List<String> names) {
    int shown = names.size() > MOST_NAMED ? MOST_NAMED : names.size() - 1;
    String rest = names.size() > MOST_NAMED ? (names.size() - shown) + " more" : names.get(shown);
    return shown == 0 ? rest : String.join(", ", names.subList(0, shown)) + " and " + rest;
  }

  /** {@code partitions 1 and 3 of orders}. */
  static String partitions(List<Sample.Partition> partitions) {
    return listed(
        partitions.stream()
            .collect(
                groupingBy(
                    Sample.Partition::topic,
                    LinkedHashMap::new,
                    mapping(it -> Integer.toString(it.number()), toList())))
            .entrySet()
            .stream()
            .map(it -> numbered("partition", it.getValue(), Printable.name(it.getKey(), 60)))
            .toList());
  }

  /** {@code task 0 of orders}, numbered as on Flink's own page. */
  static String tasks(List<TaskHistory> tasks, VertexHistory vertex) {
    return numbered(
        "task",
        tasks.stream().map(it -> Integer.toString(it.last().index())).toList(),
        vertex.shownName());
  }

  /** The names of sources, and of their topics. */
  static List<String> culprits(List<VertexHistory> sources) {
    return sources.stream()
        .flatMap(source -> Stream.concat(Stream.of(source.name()), source.topics().stream()))
        .distinct()
        .toList();
  }

  static String names(List<VertexHistory> vertices) {
    return listed(vertices.stream().map(VertexHistory::shownName).toList());
  }

  static String time(long millis) {
    return millis > Instants.LATEST
        ? "the end of time"
        : Instants.readable(Instant.ofEpochMilli(millis));
  }

  /** To the second, or to about three figures. */
  static String span(long millis) {
    return Durations.roughly(millis < 1000 ? millis : (millis + 500) / 1000 * 1000);
  }

  private static String numbered(String noun, List<String> numbers, String owner) {
    return "%s%s %s of %s".formatted(noun, numbers.size() == 1 ? "" : "s", listed(numbers), owner);
  }
}
