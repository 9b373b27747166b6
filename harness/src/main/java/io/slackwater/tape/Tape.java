package io.slackwater.tape;

import io.slackwater.decode.FieldMapping;
import java.util.function.Function;

/** Recorded events in arrival order. It can be played any number of times. */
public interface Tape extends AutoCloseable {
  /** Whether events carry their ids. Leaving them out saves an allocation for each event. */
  enum Ids {
    KEEP,
    SKIP
  }

  /**
   * Runs {@code pass} over the events, and returns what it returned.
   *
   * <p>The first reading may turn up a partition that its layout did not list, or arrivals out of
   * order. It then ends early, the result is thrown away, and the pass runs again on a corrected
   * reading, so a pass must keep all its state to itself. A pass may stop before the end.
   *
   * @throws BadInputException if the tape is unusable, which takes the place of the pass's result
   */
  <R> R play(Ids ids, Function<Reading, R> pass);

  /** How its fields are read, with every guess that its opening allowed already made. */
  FieldMapping mapping();

  /** Where the events came from. Known once the tape has been played. */
  Provenance provenance();

  /** How many records were rejected for a time outside the years 0 to 9999. Known once played. */
  default long timesOutOfRange() {
    return 0;
  }

  @Override
  void close();
}
