package io.slackwater.input;

import static java.util.stream.Collectors.joining;

import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.FieldTest;
import io.slackwater.event.Role;
import io.slackwater.message.BadInputException;
import io.slackwater.message.JobLog;
import io.slackwater.message.Printable;
import io.slackwater.settings.Key;
import java.io.Serializable;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/**
 * What a job's totals are totals of. Savepoints hold it as JSON; those of 0.1.0 lack it.
 *
 * @param key the field as it was named, or empty if it is guessed; so is {@code value}
 * @param where its tests in order of their text; null in state from before there were any
 */
public record InputIdentity(
    int version, String topic, String key, String value, @Nullable String where)
    implements Serializable {
  public static final Key RESUME_ANYWAY =
      Key.toggle(
          "resume-anyway", "Take state that was saved with another topic, key, value or where.");

  public static InputIdentity of(String topic, FieldMapping mapping) {
    return new InputIdentity(
        1,
        topic,
        mapping.named(Role.KEY).orElse(""),
        mapping.named(Role.VALUE).orElse(""),
        mapping.selection().where().stream()
            .map(FieldTest::toString)
            .sorted()
            .collect(joining(" ")));
  }

  /** Refuses state that was saved for another input, or with {@code anyway} only warns. */
  public void requireSameAs(InputIdentity saved, boolean anyway, JobLog log) {
    String differences =
        Stream.of(
                change("topic", saved.topic, topic),
                change("key", saved.key, key),
                change("value", saved.value, value),
                change("where", Objects.toString(saved.where, ""), Objects.toString(where, "")))
            .flatMap(Optional::stream)
            .collect(joining("; "));
    if (differences.isEmpty()) {
      return;
    }
    if (!anyway) {
      throw new SuppressRestartsException(
          new BadInputException(
              "The saved state is of another input: %s.\nNew events would be mixed into the old results. Put that back, or start afresh with another name\nand other output topics. If it is only a new name for the same thing, set resume-anyway."
                  .formatted(differences)));
    }
    log.warn("Resuming anyway: " + differences + ".");
  }

  private static Optional<String> change(String setting, String before, String now) {
    return before.equals(now)
        ? Optional.empty()
        : Optional.of("%s was %s and is now %s".formatted(setting, shown(before), shown(now)));
  }

  private static String shown(String name) {
    return name.isEmpty() ? "left out" : Printable.quoted(name);
  }
}
