package io.slackwater.tape.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.slackwater.decode.Fields;
import io.slackwater.decode.TextEncoding;
import io.slackwater.decode.json.JsonDecoder;
import io.slackwater.message.UnreadableException;
import java.util.Arrays;

/** Parses records that are JSON objects, and forgives what editors and shells do to them. */
final class JsonRecords implements RecordParser {
  private static final int LONGEST_REMARK = 60;
  private static final byte[] BYTE_ORDER_MARK = "\ufeff".getBytes(UTF_8);

  private final JsonDecoder json;
  private final boolean inArray;
  private boolean expectsMore;

  JsonRecords(Fields row, boolean inArray) {
    this.inArray = inArray;
    this.json = new JsonDecoder(row);
  }

  @Override
  public Found parse(byte[] bytes, int from, int to, boolean ended) throws UnreadableException {
    int start = start(bytes, from, to);
    expectsMore = false;
    if (start == to || (bytes[start] != '{' && JsonFraming.isGap(bytes, start, to))) {
      requireShallow(bytes, start, to);
      expectsMore = inArray && Bytes.indexOf(bytes, start, to, ']') == to;
      return Found.NOTHING;
    }
    // With no properties printed, the console consumer's output is JSON Lines but for these two.
    if (bytes[start] != '{' && to - start < LONGEST_REMARK) {
      String line = TextEncoding.text(bytes, start, to);
      if (line.equals("null")) {
        return Found.TOMBSTONE;
      }
      if (ConsoleConsumerFormat.isSignOff(line)) {
        return Found.NOTHING;
      }
    }
    int end = end(bytes, to);
    try {
      json.read(bytes, start, end);
    } catch (UnreadableException e) {
      if (e.stopsTape() || TextEncoding.isValid(bytes, start, end)) {
        throw e;
      }
      byte[] recoded = content(bytes, from, to);
      json.read(recoded, 0, recoded.length);
    }
    return Found.FIELDS;
  }

  @Override
  public void checkLast() throws UnreadableException {
    if (expectsMore) {
      throw new UnreadableException("the array breaks off here.");
    }
  }

  @Override
  public byte[] content(byte[] bytes, int from, int to) {
    return TextEncoding.text(bytes, start(bytes, from, to), end(bytes, to)).getBytes(UTF_8);
  }

  private static void requireShallow(byte[] gap, int from, int to) throws UnreadableException {
    int depth = 0;
    for (int i = from; i < to; i++) {
      depth += gap[i] == '[' ? 1 : gap[i] == ']' ? -1 : 0;
      if (depth > JsonDecoder.DEEPEST) {
        throw JsonDecoder.tooDeep();
      }
    }
  }

  // Files that were joined keep their marks.
  private static int start(byte[] bytes, int from, int to) {
    int after = from + BYTE_ORDER_MARK.length;
    boolean marked =
        bytes[from] < 0 && after <= to && Arrays.equals(bytes, from, after, BYTE_ORDER_MARK, 0, 3);
    return marked ? after : from;
  }

  private static int end(byte[] bytes, int to) {
    return bytes[to - 1] == ',' ? to - 1 : to;
  }
}
