package io.slackwater.scenario.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.slackwater.event.Event;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.function.DoubleConsumer;

/** Writes a generated tape. Its text is all letters and digits, so nothing needs escaping. */
public enum TapeWriter {
  CSV("id,event_time,arrival_time,key,partition,source,value\n", "?,?,?,?,?,?,?\n"),
  JSONL(
      "",
      """
      {"id":"?","event_time":?,"arrival_time":?,"key":"?","partition":?,"source":"?","value":?}
      """);

  private static final int BUFFER_CHARACTERS = 1 << 16;

  /** Numbers outside these would be read back in another unit, so ISO-8601 is written. */
  private static final long LEAST_PLAIN_MILLIS = 100_000_000_000L;

  private static final long MOST_PLAIN_MILLIS = 100_000_000_000_000L - 1;

  private final String header;

  @SuppressWarnings("ImmutableEnumChecker") // List.of makes it immutable.
  private final List<String> around;

  TapeWriter(String header, String line) {
    this.header = header;
    this.around = List.of(line.split("\\?", -1));
  }

  /** Streams the whole tape, reports its progress, and leaves {@code out} open. */
  public void write(TapeSpec spec, OutputStream out, DoubleConsumer progress) throws IOException {
    var text = new StringBuilder(header);
    for (Iterator<Event> events = spec.iterator(); events.hasNext(); ) {
      Event event = events.next();
      append(event, text);
      if (text.length() >= BUFFER_CHARACTERS || !events.hasNext()) {
        out.write(text.toString().getBytes(UTF_8));
        text.setLength(0);
        progress.accept((double) event.position() / spec.events());
      }
    }
  }

  private void append(Event event, StringBuilder text) {
    text.append(around.get(0)).append(event.id());
    appendTime(event.eventTimeMillis(), text.append(around.get(1)));
    appendTime(event.arrivalTimeMillis(), text.append(around.get(2)));
    text.append(around.get(3)).append(event.key());
    text.append(around.get(4)).append(event.partition());
    text.append(around.get(5)).append(event.source());
    text.append(around.get(6)).append(event.value()).append(around.get(7));
  }

  private void appendTime(long millis, StringBuilder text) {
    if (millis >= LEAST_PLAIN_MILLIS && millis <= MOST_PLAIN_MILLIS) {
      text.append(millis);
    } else {
      String quote = this == JSONL ? "\"" : "";
      text.append(quote).append(Instants.iso(millis)).append(quote);
    }
  }
}
