package io.slackwater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.slackwater.analysis.status.Profiles;
import io.slackwater.analysis.status.Status;
import io.slackwater.capture.FieldFilter;
import io.slackwater.decode.Decoded;
import io.slackwater.decode.Encoding;
import io.slackwater.decode.EventDetail;
import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.MessageDecoder;
import io.slackwater.decode.schema.Schemas;
import io.slackwater.decode.schema.WriterSchema;
import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.http.Address;
import io.slackwater.incoming.Incoming;
import io.slackwater.live.AnswersCheck;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Notice;
import io.slackwater.policy.PolicySettings;
import io.slackwater.policy.Share;
import io.slackwater.report.StatusReport;
import io.slackwater.scenario.generate.TapeSpec;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.settings.SettingsFile;
import io.slackwater.tape.Reading;
import io.slackwater.tape.Tape;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.format.InputFile;
import io.slackwater.tape.read.Played;
import io.slackwater.tape.read.Tapes;
import io.slackwater.testbed.Messages;
import io.slackwater.time.Durations;
import io.slackwater.time.EpochUnit;
import io.slackwater.time.Instants;
import io.slackwater.time.TimePattern;
import io.slackwater.time.Timestamps;
import io.slackwater.window.WindowSettings;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** What must hold of each parser's result, whatever its input. */
final class Checks {
  private static final Settings TAPE_SETTINGS =
      Settings.EMPTY.with(FieldMapping.keyOf(Role.SOURCE), "kafka.headers.h");
  private static final FieldMapping MAPPING =
      FieldMapping.from(Settings.EMPTY).with(Role.SOURCE, "a[0].b");
  private static final Schemas FRAMED =
      new Schemas(
          null,
          id ->
              id.number() < 1 || id.number() > 2
                  ? null
                  : writerSchema(
                      id.number(), id.number() == 1 ? BinarySeeds.AVRO : BinarySeeds.PROTO));
  private static final Path STDIN = Path.of("-");
  private static final Key GENERATE = new Key("generate", "SPEC", "");
  private static final TapeListener DEAF =
      new TapeListener() {
        @Override
        public void accept(Notice notice) {}

        @Override
        public void progress(double share) {}
      };

  private Checks() {}

  /** A time, and on a second line perhaps its pattern, or nothing for a spreadsheet's days. */
  static void time(byte[] input) {
    String[] lines = new String(input, UTF_8).split("\n", 2);
    EpochUnit unit = lines.length > 1 && lines[1].isEmpty() ? EpochUnit.SPREADSHEET : null;
    TimePattern pattern = lines.length > 1 && unit == null ? TimePattern.parse(lines[1]) : null;
    var times = new Timestamps(ZoneId.of("Europe/Berlin"), pattern, unit, null);
    long millis = times.parse(lines[0]);
    assertThat(Timestamps.USUAL.parse(Instants.iso(millis))).isEqualTo(millis);
    if (pattern == null && lines[0].length() < 100) {
      // A leading space turns the fast paths off.
      assertThat(assertDoesNotThrow(() -> times.parse(" " + lines[0]))).isEqualTo(millis);
    }
  }

  static void duration(byte[] input) {
    Duration duration = Durations.parse(new String(input, UTF_8));
    assertThat(duration).isBetween(Duration.ZERO, Durations.LONGEST);
    assertThat(assertDoesNotThrow(() -> Durations.parse(Durations.format(duration))))
        .isEqualTo(duration);
  }

  static void message(byte[] input) {
    var decoder = new MessageDecoder(MAPPING, Encoding.JSON);
    Decoded decoded = assertDoesNotThrow(() -> Messages.decode(decoder, withValue(input)));
    if (decoded instanceof Decoded.Rejected rejected) {
      throw new BadInputException(rejected.reason());
    }
    assertThat(Messages.decode(decoder, withValue(input))).isEqualTo(decoded);
    assertThat(
            Messages.decode(
                decoder,
                new FieldFilter(MAPPING, Encoding.JSON, notice -> {}).reduce(withValue(input))))
        .isEqualTo(decoded);
  }

  /** An input of even length also asks for a header, if it may have one. */
  static void tape(byte[] input) {
    boolean headers =
        input.length % 2 == 0 && new String(input, UTF_8).matches("(?s).*(\"h\"|\th:).*");
    Settings settings = headers ? TAPE_SETTINGS : Settings.EMPTY;
    List<Incoming> records = Played.originals(input, settings);
    try (Tape tape = open(STDIN, input, settings)) {
      long events = tape.play(EventDetail.ALL, Checks::countSoundEvents);
      assertThat(records.stream().filter(Incoming::isEvent).count()).isEqualTo(events);
      assertThat(records.stream().filter(record -> record.rejection() != null).count())
          .isEqualTo(tape.provenance().rejected());
    }
  }

  static void container(byte[] input) {
    hasEvents(STDIN, input);
  }

  static void hasEvents(Path file, byte[] stdin) {
    try (Tape tape = open(file, stdin, Settings.EMPTY)) {
      assertThat(tape.play(EventDetail.ALL, Checks::countSoundEvents)).isPositive();
    }
  }

  static void answers(byte[] input) {
    AnswersCheck.judged(input, DEAF);
  }

  static void address(byte[] input) {
    Address address =
        Address.parse(new String(input, UTF_8))
            .filter(Address::hasHost)
            .orElseThrow(() -> new BadInputException("no address"));
    assertThat(HttpRequest.newBuilder(URI.create(address.url() + "/jobs")).build().uri())
        .hasNoUserInfo();
  }

  static void framedValue(byte[] input) {
    var decoder = new MessageDecoder(MAPPING, FRAMED);
    if (assertDoesNotThrow(() -> Messages.decode(decoder, withValue(input)))
        instanceof Decoded.Rejected rejected) {
      throw new BadInputException(rejected.reason());
    }
  }

  static void schema(byte[] input) {
    String text = new String(input, UTF_8);
    assertThat(new Schemas(writerSchema(WriterSchema.BARE, text), null).isBinary()).isTrue();
  }

  static void profile(byte[] input) {
    var profiles = new Profiles(Duration.ofDays(1));
    profiles.add(input);
    Status status =
        profiles.judge(Optional.empty(), Share.parse("99%"), Instant.EPOCH, topic -> List.of());
    assertThat(status.totals().accepted()).isBetween(0L, status.totals().received());
    assertThat(new StatusReport(status).page()).isNotEmpty();
  }

  static void scenario(byte[] input) {
    Settings settings = SettingsFile.parse(input, Path.of("scenario.yaml"));
    assertThat(FieldMapping.from(settings).timestamps(Role.EVENT_TIME, "ts")).isNotNull();
    assertThat(TapeSpec.from(settings.section(GENERATE)).events()).isPositive();
    assertThat(WindowSettings.from(settings)).isNotNull();
    assertThat(PolicySettings.all(settings)).hasSizeBetween(1, PolicySettings.MOST_POLICIES);
  }

  private static Tape open(Path file, byte[] stdin, Settings settings) {
    return Tapes.open(
        InputFile.all(List.of(file), new ByteArrayInputStream(stdin)),
        settings,
        Played.NO_VARIABLES,
        DEAF);
  }

  private static WriterSchema writerSchema(int id, String text) {
    return new WriterSchema(
        id,
        text.startsWith("{") ? WriterSchema.Type.AVRO : WriterSchema.Type.PROTOBUF,
        List.of(new WriterSchema.Source("s", text)),
        "");
  }

  private static long countSoundEvents(Reading reading) {
    long count = 0;
    for (Event event : Played.all(reading)) {
      assertThat(event.position()).isEqualTo(count++);
      assertThat(event.eventTimeMillis()).isBetween(Instants.EARLIEST, Instants.LATEST);
      assertThat(event.arrivalTimeMillis() != Instants.NONE)
          .isEqualTo(reading.layout().has(Role.ARRIVAL_TIME));
      assertThat(reading.layout().partitions()).contains(event.partition());
    }
    return count;
  }

  private static KafkaMessage withValue(byte[] value) {
    return new KafkaMessage("t", 0, 0, Instants.NONE, null, value, List.of());
  }
}
