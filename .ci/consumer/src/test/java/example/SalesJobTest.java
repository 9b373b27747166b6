package example;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.slackwater.testkit.JobOutput;
import io.slackwater.testkit.JobReplay;
import io.slackwater.testkit.TestTape;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SalesJobTest {
  @Test
  void aSaleThatIsAMinuteLateIsLost(@TempDir Path folder) throws Exception {
    Path tape =
        Files.writeString(
            folder.resolve("sales.csv"), "event_time\n1772442001000\n1772442070000\n1772442002000\n");

    JobOutput<Long> counts =
        JobReplay.of(() -> SalesJob.main(new String[0]))
            .withTape("sales", TestTape.read(tape))
            .output(Long.class);

    assertEquals(List.of(2L, 1L), counts.truth());
    assertEquals(List.of(2L), counts.diff().missing());
    assertThrows(AssertionError.class, () -> counts.assertLostAtMost("1%"));
  }
}
