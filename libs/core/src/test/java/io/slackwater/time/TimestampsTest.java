package io.slackwater.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slackwater.message.BadInputException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TimestampsTest {
  private static Timestamps with(String pattern) {
    return new Timestamps(ZoneOffset.UTC, TimePattern.parse(pattern), null, null);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-01-13T14:00:06Z",
        "2026-01-13 14:00:06",
        "2026-01-13t14:00:06z",
        "2026-01-13T14:00:06.000999999Z",
        "2026-01-13T15:00:06+01",
        "2026-01-13T15:00:06+0100",
        "2026-01-13T19:30:06+05:30",
        "2026-01-13 09:00:06,000 -0500",
        "2026-01-13 14:00:06 UTC",
        "2026-01-13 15:00:06 +0100 CET",
        "2026-01-13T15:00:06+01:00[Europe/Berlin]",
        "2026-01-13 15:00:06 Europe/Berlin",
        "2026/01/13 2:00:06 PM",
        "20260113T140006Z",
        "Tue, 13 Jan 2026 14:00:06 GMT",
        "13/Jan/2026:15:00:06 +0100",
        "[13/Jan/2026:15:00:06 +0100]",
        "January 13, 2026 14:00:06",
        "13.01.2026 14:00:06",
        "1/13/2026 14:00:06",
        "1768312806",
        " 1768312806.0009 ",
        "1.768312806E12",
        "1768312806000",
        "1768312806000999",
        "1768312806000999999"
      })
  void everySpellingGivesTheSameTime(String text) {
    assertThat(Instants.iso(Timestamps.USUAL.parse(text))).isEqualTo("2026-01-13T14:00:06.000Z");
  }

  @ParameterizedTest
  @CsvSource({
    "100000000, 100000000000",
    "99999999999, 99999999999000",
    "100000000000, 100000000000",
    "99999999999999, 99999999999999",
    "100000000000000, 100000000000",
    "99999999999999999, 99999999999999",
    "99999999999999999.0, 99999999999999",
    "100000000000000000, 100000000000",
    "-100000000.0001, -100000000001",
    "1969-12-31T23:59:59.9999Z, -1",
    "1970-01-02, 86400000"
  })
  void sizeChoosesTheUnitAndFinerInputIsFloored(String text, long millis) {
    assertThat(Timestamps.USUAL.parse(text)).isEqualTo(millis);
  }

  @ParameterizedTest
  @CsvSource({
    "99999999, --time-unit",
    "03/04/2026 10:00:00, --time-format",
    "2026-02-30T00:00:00Z, not a time",
    "2026-01-01T24:30:00Z, not a time",
    "2026-01-01 00:00:00 CST, not a time",
    "2026-01-01T00:00:0, not a time",
    "1e999999999, not a time",
    "1e30, outside the years",
    "9999-12-31T23:59:59-01:00, outside the years"
  })
  void whatIsUnclearOrImpossibleIsRefused(String text, String message) {
    assertThatThrownBy(() -> Timestamps.USUAL.parse(text)).hasMessageContaining(message);
  }

  @Test
  void aZoneAppliesOnlyWhereThereIsNoOffset() {
    var berlin = new Timestamps(ZoneId.of("Europe/Berlin"), null, null, null);

    assertThat(berlin.parse("2026-07-01 02:00:00")).isEqualTo(berlin.parse("2026-07-01T00:00:00Z"));
  }

  @Test
  void aPatternComesFirstAndTheUsualSpellingsStillWork() {
    Timestamps times = with("dd/MM/yyyy HH:mm");

    assertThat(times.parse("03/04/2026 10:00")).isEqualTo(times.parse("2026-04-03T10:00:00Z"));
    assertThat(with("yyyyMMddHHmmss").parse("19700101000001")).isEqualTo(1000);
    assertThatThrownBy(() -> times.parse("04/13/2026 10:00")).hasMessageContaining("--time-format");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%Y-%m-%d",
        "yyyy-MM-dd hh:mm",
        "HH:mm:ss",
        "YYYY-MM-DD",
        "{",
        "d M yyyyyyyyyyyyyyyyy",
        "yyyy MM dd ppHmm"
      })
  void aPatternThatLeavesTheTimeOpenIsRefused(String pattern) {
    assertThatThrownBy(() -> TimePattern.parse(pattern)).isInstanceOf(BadInputException.class);
  }

  @Test
  void anyTimeAtAnyOffsetReadsBack() {
    var random = new Random(1);
    for (int i = 0; i < 5000; i++) {
      long millis = random.nextLong(Instants.EARLIEST + 86_400_000, Instants.LATEST - 86_400_000);
      var offset = ZoneOffset.ofTotalSeconds(random.nextInt(-48, 57) * 900);
      String text = Instant.ofEpochMilli(millis).atOffset(offset).toString();

      assertThat(Timestamps.USUAL.parse(text)).as(text).isEqualTo(millis);
      assertThat(Timestamps.USUAL.parse(" " + text)).as("the slow way: " + text).isEqualTo(millis);
    }
  }

  @ParameterizedTest
  @CsvSource({"EST, 05", "EDT, 04", "CST, 06", "MDT, 06", "PST, 08"})
  void rfc1123NamesTheAmericanZones(String zone, String hour) {
    assertThat(Instants.iso(Timestamps.USUAL.parse("Thu, 01 Jan 2026 00:00:06 " + zone)))
        .isEqualTo("2026-01-01T" + hour + ":00:06.000Z");
  }
}
