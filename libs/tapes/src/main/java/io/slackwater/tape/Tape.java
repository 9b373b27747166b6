package io.slackwater.tape;

import io.slackwater.decode.EventDetail;
import io.slackwater.decode.FieldMapping;
import io.slackwater.message.BadInputException;
import io.slackwater.settings.Settings;
import java.util.function.Function;

/** Recorded events in arrival order. It can be played any number of times. */
public interface Tape extends AutoCloseable {
  /**
   * Runs {@code pass} over the events, and returns what it returned, which is not null.
   *
   * <p>The first reading may turn up a partition that its layout did not list, or arrivals out of
   * order. It then ends early, the result is thrown away, and the pass runs again on a corrected
   * reading, so a pass must keep all its state to itself. A pass may stop before the end.
   *
   * @throws BadInputException if the tape is unusable, which takes the place of the pass's result
   */
  <R> R play(EventDetail detail, Function<Reading, R> pass);

  /** Has the first pass spool the events, so that later ones need not parse them again. */
  default void expectSeveralPasses() {}

  /** How its fields are read, with every guess that its opening allowed already made. */
  FieldMapping mapping();

  /** The schema or registry that the tape says its topic needs. */
  default Settings recordedWith() {
    return Settings.EMPTY;
  }

  /** What one of its records takes in Kafka. Ask once the tape has been played. */
  default StoredSize storedSize() {
    return StoredSize.GUESS;
  }

  /** Whether some of its events only move the watermark. */
  default boolean hasFiltered() {
    return !mapping().selection().where().isEmpty();
  }

  /** Where the events came from. Known once the tape has been played. */
  Provenance provenance();

  @Override
  void close();
}
