package io.slackwater.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.slackwater.example.HottestReading.Reading;
import io.slackwater.ledger.Kind;
import io.slackwater.ledger.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class HottestReadingTest {
  @Test
  void aLateReadingRevisesTheMinuteThatItBelongsTo() throws Exception {
    var configuration =
        new Configuration()
            .set(CoreOptions.DEFAULT_PARALLELISM, 1)
            .set(PipelineOptions.GENERIC_TYPES, false)
            .set(RestOptions.BIND_ADDRESS, "127.0.0.1");
    DataStream<Reading> readings =
        StreamExecutionEnvironment.createLocalEnvironment(configuration)
            .fromData(
                new Reading("roof", 10_000, 18.5),
                new Reading("roof", 65_000, 19),
                new Reading("roof", 20_000, 31))
            .assignTimestampsAndWatermarks(afterEveryEvent(HottestReading.watermarks()));

    List<Result<Double>> results =
        HottestReading.eachMinute(readings).results().executeAndCollect(10);

    assertThat(results)
        .filteredOn(result -> result.revision().startMillis() == 0)
        .extracting(
            Result::kind,
            result -> result.revision().number(),
            result -> result.revision().aggregate())
        .containsExactly(tuple(Kind.ON_TIME, 1L, 18.5), tuple(Kind.BACKFILLED, 2L, 31.0));
  }

  @Test
  void theManualShowsThisVeryCode() throws IOException {
    String source =
        Files.readString(Path.of("src/test/java/io/slackwater/example/HottestReading.java"));
    List<String> listings =
        Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("../docs/library.md")))
            .results()
            .map(found -> found.group(1))
            .toList();

    assertThat(listings)
        .isNotEmpty()
        .allSatisfy(listing -> assertThat(source).containsIgnoringWhitespaces(listing));
  }

  // Three events are gone before Flink's watermark timer first fires.
  private static WatermarkStrategy<Reading> afterEveryEvent(WatermarkStrategy<Reading> periodic) {
    WatermarkStrategy<Reading> eager =
        context -> new Eager(periodic.createWatermarkGenerator(context));
    return eager.withTimestampAssigner(periodic);
  }

  private record Eager(WatermarkGenerator<Reading> periodic)
      implements WatermarkGenerator<Reading> {
    @Override
    public void onEvent(Reading reading, long millis, WatermarkOutput output) {
      periodic.onEvent(reading, millis, output);
      periodic.onPeriodicEmit(output);
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }
}
