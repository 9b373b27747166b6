package io.slackwater.runner;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Notices;
import io.slackwater.message.OutOfMemory;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.tape.TapeMessages;
import io.slackwater.tape.guess.FirstFaults;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;

/** The records of one tape that a job cannot take. One that fails several times counts once. */
public final class Rejections {
  private final String prefix;
  private final boolean strict;
  private final LongSet places = new LongOpenHashSet();
  private final List<String> shown = new ArrayList<>();

  /** {@code prefix} and a record's place open a message, as in {@code orders.jsonl:17}. */
  public Rejections(String prefix, boolean strict) {
    this.prefix = prefix;
    this.strict = strict;
  }

  String at(long place) {
    return prefix + place;
  }

  public synchronized void add(long place, String why, Exception cause) {
    OutOfMemory.rethrowIfBehind(cause);
    if (places.add(place) && shown.size() < FirstFaults.SHOWN) {
      shown.add("%s: %s (%s).".formatted(at(place), why, Printable.cause(cause, 200)));
      if (strict) {
        throw new BadInputException(shown.get(0), cause);
      }
    }
  }

  public synchronized long count() {
    return places.size();
  }

  /** The first few. */
  public synchronized List<String> shown() {
    return List.copyOf(shown);
  }

  /** Refuses a tape of which over half is rejected. {@code advice} ends the message. */
  public void requireFew(TapeMessages tape, String table, String advice) {
    if (count() * 2 > tape.events()) {
      throw Paragraphs.refusal(
          "%1$s: %2$s of %3$s do not fit %4$s.\n%5$s\nIs it the tape of %4$s?%6$s"
              .formatted(
                  String.join(", ", tape.provenance().files()),
                  Words.number(count()),
                  Words.count(tape.events(), "record"),
                  table,
                  String.join("\n", shown()),
                  advice));
    }
  }

  public void tell(Notices notices, String table) {
    if (count() > 0) {
      shown().forEach(notices::note);
      notices.note("Rejected %s of %s.".formatted(Words.count(count(), "record"), table));
    }
  }
}
