package io.slackwater.tape;

import io.slackwater.event.field.RoleFields;
import io.slackwater.event.field.Row;
import io.slackwater.event.field.Utf8;
import io.slackwater.message.UnreadableException;
import io.slackwater.tape.format.Bytes;
import io.slackwater.tape.format.DumpedMessage;
import io.slackwater.tape.format.Framing;
import io.slackwater.tape.format.RecordParser;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Steps through the records of one file's chunks, and parses each into a row. */
final class Records {
  private final Framing framing;
  private final Row row;
  private final RecordParser parser;

  private byte[] bytes = {};
  private int limit;
  private boolean lastChunk;
  private boolean truncated;
  private int from;
  private int to;
  private int next;
  private int line;
  private int nextLine;

  Records(TapeFile file, RoleFields fields) {
    this.framing = file.dialect().framing();
    this.row = new Row(fields);
    this.parser = file.dialect().parsers().apply(fields, row);
  }

  /** Hears of each record, and returns whether to go on. */
  interface Visitor {
    boolean visit(Records record, long line);
  }

  /** Reads a file on this thread. Returns whether it reached the end. */
  static boolean visit(TapeFile file, RoleFields fields, Visitor visitor) {
    var records = new Records(file, fields);
    var chunk = new Chunk();
    long firstLine = file.firstLine();
    int blankChunks = 0;
    try (var chunker = new Chunker(file, UnaryOperator.identity())) {
      while (chunker.fill(chunk)) {
        if (blankChunks++ > Census.MOST_BLANK_CHUNKS) {
          throw Messages.refusal(file.at(firstLine) + ": " + Census.TOO_BLANK);
        }
        if (chunk.broken == Chunk.Break.RECORD_TOO_LONG) {
          throw Messages.refusal(file.at(firstLine) + ": " + Chunker.TOO_LONG);
        }
        for (records.start(chunk); records.next(); blankChunks = 0) {
          if (!visitor.visit(records, firstLine + records.line())) {
            return false;
          }
        }
        firstLine += records.linesPassed();
      }
    }
    return true;
  }

  void start(Chunk chunk) {
    bytes = chunk.bytes;
    limit = chunk.length;
    lastChunk = chunk.last;
    truncated = chunk.broken == Chunk.Break.TRUNCATED;
    next = 0;
    nextLine = 0;
  }

  /** Moves to the next record that is not blank. */
  boolean next() {
    while (next < limit) {
      from = next;
      line = nextLine;
      next = framing.end(bytes, from, limit, true);
      nextLine += framing.lines(bytes, from, next);
      to = Bytes.beforeLineEnd(bytes, from, next);
      if (Bytes.skipSpace(bytes, from, to) < to) {
        return true;
      }
    }
    return false;
  }

  RecordParser.Found parse() throws UnreadableException {
    RecordParser.Found found = parser.parse(bytes, from, to, !isUnended());
    if (lastChunk) {
      checkIfLast(found);
    }
    return found;
  }

  private void checkIfLast(RecordParser.Found found) throws UnreadableException {
    if (truncated && found == RecordParser.Found.FIELDS && isUnended() && bytes[to - 1] != '}') {
      throw new UnreadableException("the compressed data ends within it.");
    }
    if (Bytes.skipSpace(bytes, next, limit) == limit) {
      parser.checkLast();
    }
  }

  /** Why the record is rejected. */
  String reason(UnreadableException e) {
    boolean cutOff = isUnended() && bytes[to - 1] != '}' && !e.stopsTape();
    return cutOff ? "the last line seems cut off: " + e.reason() : e.reason();
  }

  Row row() {
    return row;
  }

  @Nullable DumpedMessage message() {
    return parser.message();
  }

  /** Where the record starts, counted from the chunk's first line, which is 0. */
  int line() {
    return line;
  }

  int linesPassed() {
    return nextLine;
  }

  String text() {
    return Utf8.text(bytes, from, to);
  }

  byte[] content() {
    return parser.content(bytes, from, to);
  }

  private boolean isUnended() {
    return to == limit;
  }
}
