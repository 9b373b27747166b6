package io.slackwater.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The fuzz targets, on a few seeded mutations of their starting inputs. */
final class MutatedInputTest {
  private static final int MUTATIONS = 300;

  /** Those that write files, start threads or plan queries. */
  private static final String COSTLY = "PLANS|DELTA|ICEBERG|SPARK|JARS|STATE|ANSWERS";

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = COSTLY)
  void aDamagedInputGivesASoundResultOrARefusal(Target target) {
    assertSound(target);
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = COSTLY)
  void soDoesADamagedPlanFolderOrAnswer(Target target) {
    assertSound(target);
  }

  private static void assertSound(Target target) {
    assertThat(target.seeds().stream().filter(target::run).count() * 2)
        .as("most starting inputs are accepted")
        .isGreaterThan(target.seeds().size());
    var random = new Random(11);
    List<byte[]> seeds = target.seeds();
    for (int i = 0; i < MUTATIONS; i++) {
      byte[] input =
          mutated(seeds.get(i % seeds.size()), seeds.get(random.nextInt(seeds.size())), random);

      assertThatCode(() -> target.run(input))
          .as(HexFormat.of().formatHex(input))
          .doesNotThrowAnyException();
    }
  }

  /** Puts a piece of the donor, or a random byte, in the place of a piece of the seed. */
  private static byte[] mutated(byte[] seed, byte[] donor, Random random) {
    int from = random.nextInt(seed.length);
    int to = Math.min(seed.length, from + random.nextInt(6));
    int start = random.nextInt(donor.length);
    var out = new ByteArrayOutputStream();
    out.write(seed, 0, from);
    if (random.nextInt(4) == 0) {
      out.write(random.nextInt(256));
    } else {
      out.write(donor, start, Math.min(donor.length - start, random.nextInt(10)));
    }
    out.write(seed, to, random.nextInt(8) == 0 ? 0 : seed.length - to);
    return out.toByteArray();
  }
}
