package example;

import io.slackwater.job.Pipeline;
import io.slackwater.ledger.Published;
import io.slackwater.policy.Policy;
import io.slackwater.window.Measure;
import io.slackwater.window.Tumbling;
import java.time.Duration;
import org.apache.flink.streaming.api.datastream.DataStream;

final class Counts {
  private Counts() {}

  static Published<String, Long> byMinute(DataStream<String> words, Measure<String, Long> count) {
    Policy policy = Policy.ofLag(Duration.ofSeconds(5));
    return new Pipeline<>(Tumbling.of(Duration.ofMinutes(1)), policy, count).attachTo(words);
  }
}
