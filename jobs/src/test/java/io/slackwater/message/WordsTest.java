package io.slackwater.message;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WordsTest {
  @ParameterizedTest
  @CsvSource({
    "7, 10, 70%",
    "1, 3, 33.3%",
    "0, 5, 0%",
    "5, 5, 100%",
    "0, 0, no data",
    "1, 5000000, 0.00002%",
    "4999999, 5000000, 99.99998%"
  })
  void onlyNoneIsZeroAndOnlyAllIsAHundredPercent(long part, long whole, String text) {
    assertThat(Words.percent(part, whole)).isEqualTo(text);
  }
}
