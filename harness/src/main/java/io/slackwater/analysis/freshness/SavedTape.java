package io.slackwater.analysis.freshness;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.replay.TapeSummary;
import io.slackwater.tape.Layout;
import io.slackwater.time.Timestamps;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The {@code tape} object of a saved report. Its feeds are read one by one, as they are many. */
final class SavedTape {
  private final Map<String, JsonNode> fields = new HashMap<>();
  private final List<TapeSummary.Feed> feeds = new ArrayList<>();
  private @Nullable String fault;
  private @Nullable TapeSummary summary;

  private SavedTape() {}

  /** Reads on from the object's opening brace. */
  static SavedTape read(JsonParser json) throws IOException {
    var tape = new SavedTape();
    while (json.nextToken() == JsonToken.FIELD_NAME) {
      String name = json.currentName();
      if (json.nextToken() == JsonToken.START_ARRAY && name.equals("feeds")) {
        while (json.nextToken() != JsonToken.END_ARRAY) {
          tape.addFeed(tree(json));
        }
      } else {
        tape.fields.put(name, tree(json));
      }
    }
    tape.finish();
    return tape;
  }

  /** Why it cannot be used; null if it can. */
  @Nullable String fault() {
    return fault;
  }

  TapeSummary summary() {
    return requireNonNull(summary);
  }

  private static JsonNode tree(JsonParser json) throws IOException {
    JsonNode node = json.readValueAsTree();
    return Objects.requireNonNullElse(node, MissingNode.getInstance());
  }

  private void addFeed(JsonNode feed) {
    JsonNode interval = feed.path("expectedIntervalMs");
    if (!feed.path("name").isTextual()) {
      fault = "a feed has no name";
    }
    feeds.add(
        new TapeSummary.Feed(
            feed.path("name").asText(),
            feed.path("events").asLong(),
            instant(feed.path("newestEvent")),
            interval.isIntegralNumber() && interval.asLong() > 0
                ? Long.valueOf(interval.asLong())
                : null));
  }

  private void finish() {
    Instant first = instant(field("firstEventTime"));
    Instant last = instant(field("lastEventTime"));
    if (first == null || last == null || feeds.isEmpty()) {
      fault = fault == null ? "its tape has no time span or no feeds" : fault;
      return;
    }
    summary =
        new TapeSummary(
            StreamSupport.stream(field("files").spliterator(), false)
                .map(JsonNode::asText)
                .toList(),
            field("format").asText(),
            field("fingerprint").asText(),
            field("events").asLong(),
            field("rejected").asLong(),
            field("outOfOrder").asLong(),
            first,
            last,
            instant(field("firstArrival")),
            instant(field("lastArrival")),
            instant(field("snapshot")),
            feeds,
            List.of(),
            0,
            0,
            new Layout(Set.of(), "", List.of()));
    if (!summary.fingerprint().matches("\\w+:[\\w-]+")) {
      fault = "its tape has no fingerprint";
    }
  }

  private JsonNode field(String name) {
    return fields.getOrDefault(name, MissingNode.getInstance());
  }

  private @Nullable Instant instant(JsonNode node) {
    if (node.isMissingNode() || node.isNull()) {
      return null;
    }
    try {
      return Instant.ofEpochMilli(Timestamps.USUAL.parse(node.asText()));
    } catch (BadInputException notATime) {
      fault = Printable.quoted(node.asText()) + " is not a time";
      return null;
    }
  }
}
