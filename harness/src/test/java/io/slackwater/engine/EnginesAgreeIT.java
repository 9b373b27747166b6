package io.slackwater.engine;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The tapes that {@link EnginesAgreeTest} has no time for. */
@Tag("slow")
class EnginesAgreeIT {
  static LongStream seeds() {
    return LongStream.range(EnginesAgreeTest.TAPES, Long.getLong("agree.tapes", 20));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void onEveryFigureOfEveryWindow(long seed) {
    new EnginesAgreeTest().onEveryFigureOfEveryWindow(seed);
  }
}
