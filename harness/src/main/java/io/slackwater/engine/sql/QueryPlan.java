package io.slackwater.engine.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.jspecify.annotations.Nullable;

/** What the compiled plan of one query says about its rows. */
final class QueryPlan {
  private static final Pattern FUNCTION = Pattern.compile("\\$(\\w+)\\$\\d+");
  private static final Set<String> NEVER_REPEAT =
      Set.of(
          "NOW",
          "CURRENT_TIMESTAMP",
          "CURRENT_ROW_TIMESTAMP",
          "CURRENT_DATE",
          "CURRENT_TIME",
          "LOCALTIME",
          "LOCALTIMESTAMP",
          "UNIX_TIMESTAMP",
          "UUID",
          "RAND");

  private final JsonNode plan;

  QueryPlan(String json) throws IOException {
    this.plan = new ObjectMapper().readTree(json);
  }

  /** A function that reads the wall clock or draws at random. With a seed or a time, none does. */
  Optional<String> wallClockFunction() {
    return calls(plan)
        .flatMap(
            call -> {
              String name = FUNCTION.matcher(call.path("internalName").asText()).replaceAll("$1");
              int operands = call.path("operands").size();
              boolean varies =
                  name.equals("RAND_INTEGER")
                      ? operands == 1
                      : NEVER_REPEAT.contains(name) && operands == 0;
              return Stream.of(name).filter(unused -> varies);
            })
        .findFirst();
  }

  /** The output columns that say which group and window a row is of, if the query has groups. */
  Optional<List<Integer>> rowKey() {
    JsonNode sink =
        plan.path("nodes")
            .valueStream()
            .filter(node -> kind(node).equals("sink"))
            .findFirst()
            .orElseThrow();
    BitSet key = sink.has("inputUpsertKey") ? positions(sink.get("inputUpsertKey")) : keyOf(sink);
    return Optional.ofNullable(key).map(bits -> bits.stream().boxed().toList());
  }

  private @Nullable BitSet keyOf(JsonNode node) {
    if (node.has("grouping")) {
      // The groups come first, then the aggregates, then the window.
      var key = new BitSet();
      key.set(0, node.get("grouping").size());
      key.set(width(node) - node.path("namedWindowProperties").size(), width(node));
      return key;
    }
    if (node.has("uniqueKeys") && kind(node).equals("deduplicate")) {
      return positions(node.get("uniqueKeys"));
    }
    BitSet key = null;
    int offset = 0;
    for (JsonNode input : inputsOf(node)) {
      BitSet own = keyOf(input);
      if (own == null || kind(node).equals("match") || kind(node).equals("correlate")) {
        return null;
      }
      if (key == null) {
        key = own;
      } else if (kind(node).equals("union")) {
        key.and(own);
      } else {
        for (int column : own.stream().toArray()) {
          key.set(offset + column);
        }
      }
      offset += width(input);
    }
    return key != null && node.has("projection") ? projected(node.get("projection"), key) : key;
  }

  /** The columns that are worked out from the key alone. */
  private static BitSet projected(JsonNode projection, BitSet key) {
    var projected = new BitSet();
    for (int i = 0; i < projection.size(); i++) {
      projected.set(
          i,
          projection.get(i).findValues("inputIndex").stream()
              .allMatch(input -> key.get(input.asInt())));
    }
    return projected;
  }

  private List<JsonNode> inputsOf(JsonNode node) {
    return plan.path("edges")
        .valueStream()
        .filter(edge -> edge.get("target").equals(node.get("id")))
        .flatMap(
            edge ->
                plan.get("nodes")
                    .valueStream()
                    .filter(it -> it.get("id").equals(edge.get("source"))))
        .toList();
  }

  private static Stream<JsonNode> calls(JsonNode node) {
    return Stream.concat(
        Stream.of(node).filter(it -> it.has("internalName")),
        node.valueStream().flatMap(QueryPlan::calls));
  }

  private static int width(JsonNode node) {
    JsonNode type = node.get("outputType");
    return type.isTextual()
        ? LogicalTypeParser.parse(type.asText(), QueryPlan.class.getClassLoader())
            .getChildren()
            .size()
        : type.path("fields").size();
  }

  private static String kind(JsonNode node) {
    return node.path("type").asText().replaceAll("^stream-exec-|_\\d+$", "");
  }

  private static BitSet positions(JsonNode numbers) {
    var positions = new BitSet();
    numbers.forEach(number -> positions.set(number.asInt()));
    return positions;
  }
}
