package io.slackwater.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slackwater.decode.json.JsonDecoder;
import io.slackwater.event.Event;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.time.EpochUnit;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class MessageDecoderTest {
  private static final long T = 1_767_225_600_000L;

  private static MessageDecoder decoder(String... settings) {
    Settings given = Settings.EMPTY;
    for (int i = 0; i < settings.length; i += 2) {
      given = given.with(new Key(settings[i], "X", ""), settings[i + 1]);
    }
    return new MessageDecoder(FieldMapping.from(given), JsonDecoder::new);
  }

  private static KafkaMessage message(String value) {
    return message(value.replace('\'', '"').getBytes(UTF_8));
  }

  private static KafkaMessage message(byte[] value) {
    var time = new KafkaMessage.Header("ce_time", "2026-01-01T00:00:01Z".getBytes(UTF_8));
    return new KafkaMessage(
        "orders", 2, 41, T + 9000, "shop".getBytes(UTF_8), value, List.of(time));
  }

  private static Event read(MessageDecoder decoder, String value) {
    Decoded decoded = decoder.decode(message(value));
    assertThat(decoded).isInstanceOf(Decoded.Read.class);
    return ((Decoded.Read) decoded).event();
  }

  @Test
  void theEnvelopeGivesArrivalPartitionAndKey() {
    assertThat(read(decoder(), "{'id':'e1','ts':1767225601500,'value':0.10,'partition':7}"))
        .isEqualTo(
            new Event(
                T + 1500,
                T + 9000,
                Instants.NONE,
                "shop",
                "2",
                "",
                "e1",
                new BigDecimal("0.10"),
                false,
                41,
                0));
  }

  @Test
  void theValuesOwnKeyAndArrivalComeFirst() {
    Event event = read(decoder(), "{'ts':1767225601,'Key':'a','arrivalTime':1767225602}");

    assertThat(event.key()).isEqualTo("a");
    assertThat(event.arrivalTimeMillis()).isEqualTo(T + 2000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a.b                   | {'a':{'b':1767225601}}
          a.b                   | {'a.b':1767225601,'a':{'b':1}}
          a.b                   | {'a':{'b':1},'a.b':1767225601}
          a.b                   | {'a':{'shop.Value':{'b':{'long':1767225601}}}}
          a.b                   | {'a':'{\\'b\\':1767225601}'}
          a.b.long              | {'a':{'b':{'long':1767225601}}}
          a[1].b                | {'a':[{'b':1},{'b':1767225601}]}
          a.1                   | {'a':[1,1767225601]}
          created_at            | {'CreatedAt':{'$date':'2026-01-01T00:00:01Z'}}
          kafka.headers.ce_time | not json
          """)
  void pathsFindTheirField(String path, String value) {
    assertThat(read(decoder("event-time", path), value).eventTimeMillis()).isEqualTo(T + 1000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'ts':                                  | ends too soon
          [1]                                     | not a JSON object
          {'ts':1767225601}{}                     | more follows
          {'ts':1767225601,'time':1767225601}     | just one of
          {'ts':null}                             | is empty
          {'ts':'soon'}                           | "soon" in "ts" is not a time
          {'ts':5}                                | --time-unit
          {'ts':1e300}                            | outside the years
          {'ts':1767225601,'value':1e999999999}   | not a number
          {'ts':1767225601,'value':NaN}           | not a number
          {'ts':1767225601,'retract':'perhaps'}   | neither true nor false
          """)
  void anUnreadableMessageSaysWhy(String value, String reason) {
    assertThat(((Decoded.Rejected) decoder().decode(message(value))).reason()).contains(reason);
  }

  @Test
  void deepAndBinaryValuesAreRejected() {
    String deep = "{'ts':1767225601,'a':" + "[".repeat(200) + "]".repeat(200) + "}";

    assertThat(decoder().decode(message(deep)).toString()).contains("more than 200 deep");
    assertThat(decoder().decode(message(new byte[] {0, 0, 0, 0, 42, 4, 'e'})).toString())
        .contains("Avro");
  }

  @Test
  void aNullValueIsATombstone() {
    assertThat(decoder().decode(message((byte[]) null))).isEqualTo(new Decoded.Tombstone());
  }

  @Test
  void anEarlierMessageFixesNeitherFieldNorUnit() {
    MessageDecoder decoder = decoder();
    read(decoder, "{'time':1767225601000000}");

    assertThat(read(decoder, "{'ts':1767225602}").eventTimeMillis()).isEqualTo(T + 2000);
  }

  @Test
  void aUnitNeverTouchesTheKafkaTimestamp() {
    Event event = read(decoder("time-unit", "s"), "{'ts':6}");

    assertThat(event.eventTimeMillis()).isEqualTo(6000);
    assertThat(event.arrivalTimeMillis()).isEqualTo(T + 9000);
  }

  @Test
  void aGuessPassesOverStructuresAndNoneSwitchesItOff() {
    Event event =
        read(decoder("key", "none"), "{'ts':1767225601,'source':{'db':'shop'},'key':'a'}");

    assertThat(event.source()).isEmpty();
    assertThat(event.key()).isEmpty();
  }

  @Test
  void anotherFormatsTypedTimeNeedsNoUnit() {
    FieldMapping mapping = FieldMapping.from(Settings.EMPTY).withUnit("ts", EpochUnit.S);
    var decoder =
        new MessageDecoder(
            mapping,
            fields ->
                (bytes, from, to) -> {
                  fields.offerTime(fields.wanted().bind("ts", 1), -bytes[from]);
                  fields.offerWhole(fields.wanted().bind("value", 1), Long.MIN_VALUE);
                });

    Event event = ((Decoded.Read) decoder.decode(message(new byte[] {7}))).event();

    assertThat(event.eventTimeMillis()).isEqualTo(-7);
    assertThat(event.value()).isEqualTo(BigDecimal.valueOf(Long.MIN_VALUE));
  }

  @Test
  void aFailureThatCanBeRetriedMakesNoDeadLetter() {
    var down = new RetriableException("The registry is down.", null);
    var decoder =
        new MessageDecoder(
            FieldMapping.from(Settings.EMPTY),
            fields ->
                (bytes, from, to) -> {
                  throw down;
                });

    assertThatThrownBy(() -> decoder.decode(message("{}"))).isSameAs(down);
  }

  @Test
  void aKeyAndIdThatNoOutputRecordCouldHoldAreRejected() {
    String longest =
        "{'ts':1767225601,'key':'%s','id':'%s'}".formatted("é".repeat(30_000), "i".repeat(35_536));

    assertThat(read(decoder(), longest).key()).hasSize(30_000);
    assertThat(decoder().decode(message(longest.replace("'i", "'ii").replace("'iid", "'id"))))
        .isEqualTo(
            new Decoded.Rejected("its key and id together are over 65,536 characters long."));
  }
}
