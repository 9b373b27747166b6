package io.slackwater.tape;

/** Whole records of one file. Its thread fills it again and again. */
final class Chunk {
  /** Small enough to stay in a core's cache between being read, hashed and parsed. */
  static final int USUAL_BYTES = 256 << 10;

  /** Why a file stops here before its time. */
  enum Break {
    NONE,
    TRUNCATED,
    RECORD_TOO_LONG
  }

  byte[] bytes = new byte[USUAL_BYTES];
  int length;
  Break broken = Break.NONE;

  boolean isOversize() {
    return bytes.length > USUAL_BYTES;
  }

  void shrink() {
    if (isOversize()) {
      bytes = new byte[USUAL_BYTES];
    }
  }
}
