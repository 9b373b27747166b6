package io.slackwater.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.analysis.live.JobDiagnosis;
import io.slackwater.analysis.live.LiveDiagnosis;
import io.slackwater.http.HttpReader;
import io.slackwater.policy.Share;
import io.slackwater.report.Format;
import io.slackwater.report.LiveReport;
import io.slackwater.report.PrometheusText;
import io.slackwater.tape.TapeListener;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/** What must hold of a diagnosis, whatever the cluster answers. */
public final class AnswersCheck implements ClusterWatch.Ticker {
  private final String answers;
  private volatile long nowMillis;

  private AnswersCheck(String answers) {
    this.answers = answers;
  }

  /** Each line is the end of a path, a space and its answer. In that, ~ is a figure that rises. */
  public static void judged(byte[] input, TapeListener listener) {
    var cluster = new AnswersCheck(new String(input, UTF_8));
    try (var rest = new FlinkRest("", cluster::answer)) {
      var watch = new ClusterWatch(rest, SimulatedJob.START, cluster, listener);
      LiveDiagnosis found =
          LiveDiagnosis.of(
              "", watch.watch(Optional.empty(), JobDiagnosis::hasEnough), Share.parse("99%"));
      var out = new ByteArrayOutputStream();
      Format.TEXT.write(new LiveReport(found), out, false);
      Format.JSON.write(new LiveReport(found), out, false);
      PrometheusText.write(found, out);
      assertThat(out.toString(UTF_8)).doesNotContain("\u001b");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public long millis() {
    return nowMillis;
  }

  @Override
  public synchronized void pause(long millis) {
    nowMillis += millis;
  }

  private HttpReader.Reply answer(String url) {
    String path = url.replaceFirst("\\?.*", "");
    return answers
        .lines()
        .map(line -> line.replace("~", Long.toString(100 + nowMillis / 1000)).split(" ", 2))
        .filter(line -> line.length == 2 && path.endsWith(line[0]))
        .findFirst()
        .map(line -> HttpReader.Reply.of(200, IOUtils.toInputStream(line[1], UTF_8)))
        .orElse(HttpReader.Reply.of(404, InputStream.nullInputStream()));
  }
}
