package io.slackwater.window;

import static java.time.Duration.ZERO;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.slackwater.message.BadInputException;
import io.slackwater.policy.Policy;
import io.slackwater.settings.StateJson;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/**
 * The settings that saved windows and their timers depend on. Savepoints and profiles hold them as
 * JSON.
 *
 * @param sizeMs the size, the gap of sessions, or the length of calendar days
 * @param zone empty but for calendar days
 */
public record StateRules(
    int version,
    String kind,
    long sizeMs,
    long slideMs,
    long offsetMs,
    String zone,
    long allowedLatenessMs,
    long revisableForMs) {
  // 0.1.0 saved them in these words.
  private static final Pattern SENTENCE =
      Pattern.compile(
          "(?:sessions with a (?<gap>.+) gap|(?<size>.+) windows(?: in (?<zone>.+)|(?: shifted by (?<offset>.+?))?(?: every (?<slide>.+))?))"
              + ", allowed lateness (?<lateness>.+), revisable for (?<revisable>.+)");

  private StateRules(
      String kind, Duration size, Duration slide, Duration offset, String zone, Policy policy) {
    this(
        1,
        kind,
        size.toMillis(),
        slide.toMillis(),
        offset.toMillis(),
        zone,
        policy.allowedLateness().toMillis(),
        policy.revisableFor().toMillis());
  }

  public static StateRules of(WindowKind windows, Policy policy) {
    if (windows instanceof Tumbling each) {
      return new StateRules("tumbling", each.size(), ZERO, each.offset(), "", policy);
    }
    if (windows instanceof Sliding each) {
      return new StateRules("sliding", each.size(), each.slide(), each.offset(), "", policy);
    }
    if (windows instanceof LocalDays each) {
      return new StateRules(
          "days", Duration.ofDays(each.days()), ZERO, ZERO, each.zone().getId(), policy);
    }
    return new StateRules("sessions", ((Sessions) windows).gap(), ZERO, ZERO, "", policy);
  }

  static StateRules parse(String saved) throws JsonProcessingException {
    Matcher words = SENTENCE.matcher(saved);
    if (!words.matches()) {
      return StateJson.read(saved, StateRules.class);
    }
    String zone = words.group("zone");
    long gap = millis(words, "gap");
    long slide = millis(words, "slide");
    return new StateRules(
        1,
        gap > 0 ? "sessions" : zone != null ? "days" : slide > 0 ? "sliding" : "tumbling",
        gap + millis(words, "size"),
        slide,
        millis(words, "offset"),
        Objects.requireNonNullElse(zone, ""),
        millis(words, "lateness"),
        millis(words, "revisable"));
  }

  /** Under other rules, a window that was already forgotten could start again from zero. */
  void requireSameWindowsAs(StateRules saved) {
    if (!windows().equals(saved.windows()) || allowedLatenessMs != saved.allowedLatenessMs) {
      throw new SuppressRestartsException(
          new BadInputException(
              "The savepoint was taken with %s, but the job now has %s. Put the windows and allowed-lateness back, or start without the savepoint."
                  .formatted(saved.description(), description())));
    }
  }

  public WindowKind windows() {
    Duration size = Duration.ofMillis(sizeMs);
    return switch (kind) {
      case "tumbling" -> new Tumbling(size, Duration.ofMillis(offsetMs));
      case "sliding" -> new Sliding(size, Duration.ofMillis(slideMs), Duration.ofMillis(offsetMs));
      case "days" -> new LocalDays((int) size.toDays(), ZoneId.of(zone));
      case "sessions" -> new Sessions(size);
      default ->
          throw new SuppressRestartsException(
              new BadInputException(
                  "The savepoint has %s windows. Resume it with the later version that wrote it."
                      .formatted(kind)));
    };
  }

  private String description() {
    return windows().description() + ", allowed lateness " + Durations.format(allowedLatenessMs);
  }

  private static long millis(Matcher words, String group) {
    String text = words.group(group);
    return text == null ? 0 : Durations.parseSigned(text).toMillis();
  }
}
