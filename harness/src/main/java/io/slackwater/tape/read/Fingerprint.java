package io.slackwater.tape.read;

import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Identifies a tape's bytes: by SHA-256, or beyond 32 MB by CRC-32C. On a large tape SHA-256 would
 * take a third of the time, and cannot be shared among cores.
 */
final class Fingerprint implements Checksum {
  static final int MOST_HASHED_BYTES = 32 << 20;

  private final MessageDigest sha256 = DigestUtils.getSha256Digest();
  private final CRC32C crc = new CRC32C();
  private final long knownLength;
  private long length;

  /** {@code knownLength} is 0 for a stream. */
  Fingerprint(long knownLength) {
    this.knownLength = knownLength;
  }

  @Override
  public void update(int b) {
    update(new byte[] {(byte) b});
  }

  @Override
  public void update(byte[] bytes, int offset, int count) {
    length += count;
    crc.update(bytes, offset, count);
    if (isHashed()) {
      sha256.update(bytes, offset, count);
    }
  }

  @Override
  public long getValue() {
    return crc.getValue();
  }

  @Override
  public void reset() {
    length = 0;
    crc.reset();
    sha256.reset();
  }

  /** The algorithm's name, a colon and the value. Ask only once. */
  String finish() {
    return isHashed()
        ? "sha256:" + HexFormat.of().formatHex(sha256.digest())
        : "crc32c:" + HexFormat.of().toHexDigits((int) getValue());
  }

  private boolean isHashed() {
    return Math.max(length, knownLength) <= MOST_HASHED_BYTES;
  }
}
