package io.slackwater.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.rows.RowRun;
import io.slackwater.rows.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class RunningSumsTest {
  private static final String SCRIPT =
      """
      SET 'parallelism.default' = '2';
      CREATE TABLE t (k STRING, v DOUBLE, millis BIGINT, ts AS TO_TIMESTAMP_LTZ(millis, 3), WATERMARK FOR ts AS ts)
      WITH ('connector' = 'kafka', 'format' = 'json');
      SELECT k, window_end, COUNT(*), AVG(v), MIN(CAST(v AS DECIMAL(30, 2))), MAX(ts)
      FROM TABLE(%s) GROUP BY k, window_start, window_end HAVING MAX(%s) IS NOT NULL
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "HOP(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '30' SECOND)",
        "TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND, INTERVAL '3' SECOND)"
      })
  void theyGiveTheRowsAndLoseTheRecordsThatFlinksBufferDoes(String window) throws IOException {
    Path tape = tape();

    RowRun summed = run(SCRIPT.formatted(window, "v"), tape);
    // An accumulator of text keeps Flink's own buffer.
    RowRun buffered = run(SCRIPT.formatted(window, "CAST(v AS STRING)"), tape);

    assertThat(ScriptReplays.rows(summed.outputs()))
        .isNotEmpty()
        .isEqualTo(ScriptReplays.rows(buffered.outputs()));
    assertThat(summed.lateness().records())
        .isNotEmpty()
        .containsExactlyElementsOf(buffered.lateness().records());
  }

  private static RowRun run(String script, Path tape) {
    try (ScriptReplay job = ScriptReplays.of(script, "t=" + tape)) {
      job.truth(List.of());
      return job.run(Trial.ofLag(null));
    }
  }

  private Path tape() throws IOException {
    var random = new Random(1);
    return Files.write(
        folder.resolve("t.jsonl"),
        IntStream.range(0, 2_000)
            .mapToObj(
                i ->
                    "{\"k\":\"k%d\",\"v\":%s,\"millis\":%d,\"partition\":%d}"
                        .formatted(
                            random.nextInt(5),
                            random.nextDouble(),
                            1_800_000_000_000L
                                + 100L * i
                                - (i % 50 == 0 ? random.nextInt(40_000) : 0),
                            random.nextInt(3)))
            .toList());
  }
}
