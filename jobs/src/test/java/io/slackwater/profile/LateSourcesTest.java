package io.slackwater.profile;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LateSourcesTest {
  @Test
  void aSourceThatTurnsBadAfterThousandsOfOthersIsFoundAndNotOvercounted() {
    var sources = new LateSources();
    for (int i = 0; i < 20_000; i++) {
      sources.add(i > 10_000 && i % 10 == 0 ? "bad" : "phone " + i, 1);
    }

    assertThat(sources.worst(5000)).hasSizeLessThanOrEqualTo(1000);
    assertThat(sources.worst(1).get(0).name()).isEqualTo("bad");
    assertThat(sources.worst(1).get(0).late()).isBetween(980L, 999L);
  }
}
