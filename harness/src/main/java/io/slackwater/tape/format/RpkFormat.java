package io.slackwater.tape.format;

import io.slackwater.message.UnreadableException;
import java.util.List;

/** {@code rpk topic consume}, pretty-printed or not. */
final class RpkFormat implements Format {
  private static final List<String> MEMBERS =
      List.of("topic", "partition", "offset", "timestamp", "headers", "key", "value", "value_size");
  private static final int TOPIC = MEMBERS.indexOf("topic");
  private static final int PARTITION = MEMBERS.indexOf("partition");
  private static final int OFFSET = MEMBERS.indexOf("offset");
  private static final int TIME = MEMBERS.indexOf("timestamp");
  private static final int HEADERS = MEMBERS.indexOf("headers");
  private static final int KEY = MEMBERS.indexOf("key");
  private static final int VALUE = MEMBERS.indexOf("value");
  private static final int VALUE_SIZE = MEMBERS.indexOf("value_size");

  @Override
  public String name() {
    return "rpk";
  }

  @Override
  public boolean recognises(Head head) {
    var json = new JsonEnvelope(MEMBERS);
    // An event that was flattened together with its envelope has a number for its value.
    return json.opens(
        head,
        () ->
            isMessage(json)
                && json.number(TIME) >= 0
                && (json.has(VALUE_SIZE)
                    || (json.has(VALUE) && json.cell(VALUE).number() == null)));
  }

  @Override
  public Dialect open(Head head, Hints hints) {
    return Dialect.of(
        JsonFraming.of(head),
        decoder -> new JsonEnvelope(MEMBERS).parser(RpkFormat::read, decoder),
        List.of());
  }

  private static DumpedMessage read(JsonEnvelope json) throws UnreadableException {
    if (!isMessage(json)) {
      throw new UnreadableException("not a message as rpk prints it.");
    }
    byte[] value = json.bytes(VALUE);
    // rpk leaves out the value of a tombstone, and with --meta-only gives just its size.
    return new DumpedMessage(
        json.cell(TOPIC).text(),
        json.number(PARTITION),
        json.number(OFFSET),
        json.number(TIME),
        false,
        -1,
        json.bytes(KEY),
        value == null && json.number(VALUE_SIZE) > 0 ? new byte[0] : value,
        () -> json.headers(HEADERS));
  }

  private static boolean isMessage(JsonEnvelope json) {
    return json.has(TOPIC) && json.has(PARTITION) && json.has(OFFSET);
  }
}
