package io.slackwater.tape.format;

import io.slackwater.decode.Fields;
import io.slackwater.decode.RoleFields;
import io.slackwater.decode.TextEncoding;
import io.slackwater.message.UnreadableException;
import io.slackwater.tape.Notices;
import io.slackwater.tape.read.CheckedScan;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Steps through the records of one file's chunks, and parses each into a row. */
public final class TextRecords {
  private final Framing framing;
  private final Fields row;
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

  public TextRecords(TapeFile file, RoleFields fields) {
    this.framing = file.dialect().framing();
    this.row = new Fields(fields);
    this.parser = file.dialect().parsers().apply(fields, row);
  }

  /** Hears of each record, and returns whether to go on. */
  public interface Visitor {
    public boolean visit(TextRecords record, long line);
  }

  /** Reads a file on this thread. Returns whether it reached the end. */
  public static boolean visit(TapeFile file, RoleFields fields, Visitor visitor) {
    var records = new TextRecords(file, fields);
    var chunk = new Chunk();
    long firstLine = file.firstLine();
    int blankChunks = 0;
    try (var chunker = new Chunker(file, UnaryOperator.identity())) {
      while (chunker.fill(chunk)) {
        if (blankChunks++ > CheckedScan.MOST_BLANK_CHUNKS) {
          throw Notices.refusal(file.at(firstLine) + ": " + CheckedScan.TOO_BLANK);
        }
        if (chunk.broken == Chunk.Break.RECORD_TOO_LONG) {
          throw Notices.refusal(file.at(firstLine) + ": " + Chunker.TOO_LONG);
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

  public void start(Chunk chunk) {
    bytes = chunk.bytes;
    limit = chunk.length;
    lastChunk = chunk.last;
    truncated = chunk.broken == Chunk.Break.TRUNCATED;
    next = 0;
    nextLine = 0;
  }

  /** Moves to the next record that is not blank. */
  public boolean next() {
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

  public RecordParser.Found parse() throws UnreadableException {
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
  public String reason(UnreadableException e) {
    boolean cutOff = isUnended() && bytes[to - 1] != '}' && !e.stopsTape();
    return cutOff ? "the last line seems cut off: " + e.reason() : e.reason();
  }

  public Fields row() {
    return row;
  }

  public @Nullable DumpedMessage message() {
    return parser.message();
  }

  /** Where the record starts, counted from the chunk's first line, which is 0. */
  public int line() {
    return line;
  }

  public int linesPassed() {
    return nextLine;
  }

  public String text() {
    return TextEncoding.text(bytes, from, to);
  }

  public byte[] content() {
    return parser.content(bytes, from, to);
  }

  private boolean isUnended() {
    return to == limit;
  }
}
