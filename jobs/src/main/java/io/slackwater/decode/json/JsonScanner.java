package io.slackwater.decode.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.slackwater.decode.Field;
import io.slackwater.decode.Fields;
import java.util.Arrays;

/**
 * Reads ordinary JSON straight from its bytes, several times as fast as a parser made for each
 * record can. It gives up on anything unusual or wrong, and {@link JacksonWalk} then decides.
 *
 * <p>Each step takes the index at which to start and returns the index after what it read, or
 * {@link #GIVE_UP}.
 */
final class JsonScanner {
  private static final int GIVE_UP = -1;
  private static final int DEEPEST = 32;
  private static final int LONGEST_NAME = 200;

  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);
  private static final byte[] NULL = "null".getBytes(UTF_8);

  private final Fields row;
  private final JsonPath root;

  JsonScanner(Fields row, JsonPath root) {
    this.row = row;
    this.root = root;
  }

  /** Returns whether it read the record. If not, the row may be partly filled. */
  boolean read(byte[] json, int from, int to) {
    int start = JsonTokens.skipSpace(json, from, to);
    if (start == to || json[start] != '{') {
      return false;
    }
    int end = object(root, json, start, to, 1);
    return end != GIVE_UP && JsonTokens.skipSpace(json, end, to) == to;
  }

  // Records mostly repeat their members in order, so each place remembers which came next.
  private int object(JsonPath place, byte[] json, int open, int to, int depth) {
    int at = JsonTokens.skipSpace(json, open + 1, to);
    if (at < to && json[at] == '}') {
      return at + 1;
    }
    JsonPath previous = null;
    while (depth <= DEEPEST) {
      JsonPath member = previous == null ? place.firstMember : previous.nextMember;
      if (member != null && member.opening.isAt(json, at, to)) {
        at += member.opening.length();
      } else {
        int close = nameEnd(json, at, to);
        if (close == GIVE_UP) {
          return GIVE_UP;
        }
        member = place.memberAfter(previous, new String(json, at + 1, close - at - 1, UTF_8));
        at = JsonTokens.skipSpace(json, close + 1, to) + 1;
      }
      if (member.isWrapper) {
        return GIVE_UP;
      }
      at = value(member, json, JsonTokens.skipSpace(json, at, to), to, depth);
      if (at == GIVE_UP || (at = JsonTokens.skipSpace(json, at, to)) == to) {
        return GIVE_UP;
      }
      if (json[at] != ',') {
        return json[at] == '}' ? at + 1 : GIVE_UP;
      }
      at = JsonTokens.skipSpace(json, at + 1, to);
      previous = member;
    }
    return GIVE_UP;
  }

  private int value(JsonPath place, byte[] json, int at, int to, int depth) {
    if (at == to) {
      return GIVE_UP;
    }
    byte first = json[at];
    int start = at;
    int end;
    int next;
    if (first == '"') {
      start++;
      end = JsonTokens.plainTextEnd(json, start, to);
      if (end == to || json[end] != '"' || place.leadsOn) {
        return escapedString(place, json, start, to);
      }
      next = end + 1;
    } else if (first <= '9') {
      end = JsonTokens.numberEnd(json, at, to);
      if (end == GIVE_UP) {
        return GIVE_UP;
      }
      next = end;
    } else {
      return other(place, json, at, to, depth);
    }
    row.offer(place.binding, Field.Kind.SINGLE, json, start, end);
    return next;
  }

  private int other(JsonPath place, byte[] json, int at, int to, int depth) {
    boolean structure = json[at] == '{' || json[at] == '[';
    int end =
        json[at] == '{' && place.isWanted()
            ? object(place, json, at, to, depth + 1)
            : structure && place.leadsOn ? GIVE_UP : skip(json, at, to, depth + 1);
    if (end != GIVE_UP && json[at] == 'n') {
      row.offer(place.binding, Field.Kind.NULL, json, at, at);
    } else if (end != GIVE_UP) {
      row.offer(place.binding, structure ? Field.Kind.STRUCTURE : Field.Kind.SINGLE, json, at, end);
    }
    return end;
  }

  private int escapedString(JsonPath place, byte[] json, int start, int to) {
    int end = JsonTokens.stringEnd(json, start, to);
    if (end == GIVE_UP || place.leadsOn) {
      return GIVE_UP;
    }
    if (place.binding != null) {
      int from = row.reserve(end - start);
      int until = JsonTokens.unescape(json, start, end, row.spare(), from);

      row.offer(place.binding, Field.Kind.SINGLE, row.spare(), from, until);
    }
    return end + 1;
  }

  /** Passes over any value, and checks it as closely as one that is wanted. */
  private static int skip(byte[] json, int at, int to, int depth) {
    if (at == to || depth > DEEPEST) {
      return GIVE_UP;
    }
    return switch (json[at]) {
      case '{' -> skipMembers(json, at, to, depth, '}');
      case '[' -> skipMembers(json, at, to, depth, ']');
      case '"' -> {
        int end = JsonTokens.stringEnd(json, at + 1, to);
        yield end == GIVE_UP ? GIVE_UP : end + 1;
      }
      case 't' -> word(TRUE, json, at, to);
      case 'f' -> word(FALSE, json, at, to);
      case 'n' -> word(NULL, json, at, to);
      default -> JsonTokens.numberEnd(json, at, to);
    };
  }

  private static int skipMembers(byte[] json, int open, int to, int depth, char closing) {
    int at = JsonTokens.skipSpace(json, open + 1, to);
    if (at < to && json[at] == closing) {
      return at + 1;
    }
    while (true) {
      if (closing == '}') {
        int close = nameEnd(json, at, to);
        if (close == GIVE_UP) {
          return GIVE_UP;
        }
        at = JsonTokens.skipSpace(json, JsonTokens.skipSpace(json, close + 1, to) + 1, to);
      }
      at = skip(json, at, to, depth + 1);
      if (at == GIVE_UP || (at = JsonTokens.skipSpace(json, at, to)) == to) {
        return GIVE_UP;
      }
      if (json[at] != ',') {
        return json[at] == closing ? at + 1 : GIVE_UP;
      }
      at = JsonTokens.skipSpace(json, at + 1, to);
    }
  }

  /** The closing quote of a name that has no escapes, and that a colon follows. */
  private static int nameEnd(byte[] json, int at, int to) {
    if (at == to || json[at] != '"') {
      return GIVE_UP;
    }
    int close = JsonTokens.plainTextEnd(json, at + 1, to);
    if (close == to || json[close] != '"' || close - at > LONGEST_NAME) {
      return GIVE_UP;
    }
    int colon = JsonTokens.skipSpace(json, close + 1, to);
    return colon < to && json[colon] == ':' ? close : GIVE_UP;
  }

  private static int word(byte[] word, byte[] json, int at, int to) {
    int end = at + word.length;
    return end <= to && Arrays.equals(word, 0, word.length, json, at, end) ? end : GIVE_UP;
  }
}
