package io.slackwater.analysis.freshness;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slackwater.freshness.FeedStatus;
import io.slackwater.freshness.FreshnessRule;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.replay.TapeSummary;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** A JSON report saved earlier, read only for what it says of its own data. */
public final class SavedReport {
  private static final Pattern SCHEMA = Pattern.compile("slackwater\\.[a-z-]+/(\\d+)");

  private final String schema;
  private final TapeSummary summary;

  private SavedReport(String schema, TapeSummary summary) {
    this.schema = schema;
    this.summary = summary;
  }

  /** Empty if the file is something else, such as a tape. The results in it are never held. */
  public static Optional<SavedReport> read(Path file) {
    // Looking into a pipe would use it up.
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    String schema = null;
    SavedTape tape = null;
    try (JsonParser json = new ObjectMapper().createParser(file.toFile())) {
      boolean object = json.nextToken() == JsonToken.START_OBJECT;
      while (object
          && (schema == null || tape == null)
          && json.nextToken() == JsonToken.FIELD_NAME) {
        String name = json.currentName();
        JsonToken value = json.nextToken();
        if (name.equals("schema")
            && value == JsonToken.VALUE_STRING
            && SCHEMA.matcher(json.getText()).matches()) {
          schema = json.getText();
        } else if (name.equals("tape") && value == JsonToken.START_OBJECT) {
          tape = json.readValueAs(SavedTape.class);
        } else {
          json.skipChildren();
        }
      }
    } catch (JacksonException e) {
      if (schema != null) {
        throw damaged(file, "its JSON breaks off or is malformed");
      }
    } catch (IOException e) {
      // The tape reader says best why a file cannot be read.
      return Optional.empty();
    }
    if (schema == null || tape == null) {
      return Optional.empty();
    }
    if (!schema.endsWith("/1")) {
      throw new BadInputException(
          "%s is a %s report, from a later Slackwater. Upgrade to read it."
              .formatted(file, Printable.quoted(schema)));
    }
    try {
      return Optional.of(new SavedReport(schema, tape.summary()));
    } catch (BadInputException e) {
      throw damaged(file, String.valueOf(e.getMessage()));
    }
  }

  /** How old its data is at {@code now}, or if that is empty, at the end of its tape. */
  public Freshness judge(FreshnessRule rule, Optional<Instant> now) {
    long nowMillis =
        now.orElse(Objects.requireNonNullElse(summary.lastArrival(), summary.lastEventTime()))
            .toEpochMilli();
    List<FeedStatus> judged =
        summary.feeds().stream().map(feed -> judge(feed, rule, nowMillis)).toList();
    return Freshness.of(summary, schema, nowMillis, rule, 0, judged, null);
  }

  private static FeedStatus judge(TapeSummary.Feed feed, FreshnessRule rule, long nowMillis) {
    long newest = feed.newestEvent() == null ? Instants.NONE : feed.newestEvent().toEpochMilli();
    if (newest != Instants.NONE && rule.isFromTheFuture(newest, nowMillis)) {
      // The report does not say what came before that, so nothing is known.
      return rule.judge(feed.name(), Instants.NONE, null, null, nowMillis);
    }
    Duration stated = rule.cadences().get(feed.name());
    return rule.judge(
        feed.name(),
        newest,
        stated == null ? feed.expectedIntervalMs() : Long.valueOf(stated.toMillis()),
        null,
        nowMillis);
  }

  private static BadInputException damaged(Path file, String fault) {
    return new BadInputException(
        "%s is a damaged report: %s. Save it again with --format json.".formatted(file, fault));
  }
}
