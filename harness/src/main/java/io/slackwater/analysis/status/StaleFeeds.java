package io.slackwater.analysis.status;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.slackwater.settings.StateJson;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The feeds whose latest record in a freshness topic is an alarm. */
public final class StaleFeeds {
  private final Map<String, Status.StaleFeed> feeds = new TreeMap<>();

  record Reported(@Nullable String name, @Nullable Long ageMs, boolean alarm) {}

  /** Anything that is not a feed's status says nothing of one, and is passed over. */
  public void add(byte @Nullable [] value) {
    Reported feed;
    try {
      feed = StateJson.read(value == null ? "" : new String(value, UTF_8), Reported.class);
    } catch (JsonProcessingException notAStatus) {
      return;
    }
    if (feed != null && feed.name() != null) {
      feeds.compute(
          feed.name(),
          (name, earlier) -> feed.alarm() ? new Status.StaleFeed(name, feed.ageMs()) : null);
    }
  }

  public List<Status.StaleFeed> list() {
    return List.copyOf(feeds.values());
  }
}
