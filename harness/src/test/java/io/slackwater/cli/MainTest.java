package io.slackwater.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.message.BadInputException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MainTest {
  @Test
  void aFullHeapIsNamedWhateverWrapsIt() {
    var command =
        new Command() {
          @Override
          public Usage usage() {
            return new Usage("fill", "", "", List.of(), List.of());
          }

          @Override
          public ExitCode run(Invocation invocation) {
            throw new BadInputException("The job fails.", new OutOfMemoryError());
          }
        };
    var err = new StringWriter();
    var host =
        new Host(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            new PrintWriter(err, true),
            Map.of(),
            InstantSource.fixed(Cli.NOW),
            false,
            false);

    assertThat(Main.run(List.of("fill"), host, List.of(command))).isEqualTo(ExitCode.RUN_FAILED);
    assertThat(err.toString()).contains("JAVA_OPTS=-Xmx").doesNotContain("The job fails");
  }
}
