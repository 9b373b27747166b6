package io.slackwater.decode;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.message.UnreadableException;
import org.junit.jupiter.api.Test;

final class EncodingTest {
  /** Drops its own first byte, and knows nothing that opens with another. */
  private record Prefixed(int prefix) implements Encoding {
    @Override
    public byte[] value(byte[] stored) throws UnreadableException {
      if (stored[0] != prefix) {
        throw new UnreadableException("it has another prefix.");
      }
      return key(stored);
    }

    @Override
    public byte[] key(byte[] stored) {
      return stored[0] == prefix ? new byte[] {stored[1]} : stored;
    }
  }

  @Test
  void eitherOfTwoEncodingsDecodesKeysAsWellAsValues() throws UnreadableException {
    Encoding either = new Prefixed(1).orElse(new Prefixed(2));

    assertThat(either.value(new byte[] {2, 'v'})).containsExactly('v');
    assertThat(either.key(new byte[] {1, 'a'})).containsExactly('a');
    assertThat(either.key(new byte[] {2, 'b'})).containsExactly('b');
  }
}
