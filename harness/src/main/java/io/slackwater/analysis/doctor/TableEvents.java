package io.slackwater.analysis.doctor;

import io.slackwater.decode.EventDetail;
import io.slackwater.decode.FieldMapping;
import io.slackwater.event.Event;
import io.slackwater.files.Spool;
import io.slackwater.incoming.Incoming;
import io.slackwater.rows.TimedTape;
import io.slackwater.settings.Settings;
import io.slackwater.tape.Layout;
import io.slackwater.tape.Provenance;
import io.slackwater.tape.Reading;
import io.slackwater.tape.Tape;
import io.slackwater.tape.TapeMessages;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table's tape as events, each with the event time that the user's job gives it. */
record TableEvents(TimedTape table) implements Tape {
  private static final int BATCH = 1_024;

  @Override
  public <R> R play(EventDetail detail, Function<Reading, R> pass) {
    TapeMessages tape = table.tape();
    boolean byLine = tape.isOneFile();
    try (Spool.Reader records = tape.spool().read()) {
      return pass.apply(
          new Reading() {
            private long read;
            private long taken;

            @Override
            public Layout layout() {
              return tape.layout();
            }

            @Override
            public @Nullable List<Event> next() {
              var events = new ArrayList<Event>();
              Incoming record;
              while (events.size() < BATCH
                  && (record = records.next(Incoming::readWithoutOriginal)) != null) {
                if (record.isEvent()) {
                  Event it = record.event();
                  long line = byLine ? it.line() : ++read;
                  long millis = table.eventTimes().applyAsLong(line);
                  if (millis >= Instants.EARLIEST && millis <= Instants.LATEST) {
                    events.add(
                        new Event(
                            millis,
                            it.arrivalTimeMillis(),
                            Instants.NONE,
                            "",
                            it.partition(),
                            it.source(),
                            it.id(),
                            BigDecimal.ZERO,
                            false,
                            taken++,
                            line));
                  }
                }
              }
              return events.isEmpty() ? null : events;
            }
          });
    }
  }

  @Override
  public FieldMapping mapping() {
    return FieldMapping.from(Settings.EMPTY);
  }

  @Override
  public Provenance provenance() {
    return table.tape().provenance();
  }

  @Override
  public void close() {}
}
