package io.slackwater.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slackwater.kafka.KafkaClients;
import io.slackwater.kafka.KafkaInput;
import io.slackwater.message.BadInputException;
import io.slackwater.policy.PolicySettings;
import io.slackwater.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobArgumentsTest {
  @TempDir Path folder;

  @Test
  void flagsWinOverTheFile() throws IOException {
    Path file = Files.writeString(folder.resolve("job.yaml"), "{lag: 1s, topic: orders}");
    Settings settings = read("--until-end file:" + file + " --lag=5s --kafka a=1 --kafka b=2");

    assertThat(settings.text(PolicySettings.LAG)).contains("5s");
    assertThat(settings.text(KafkaInput.TOPIC)).contains("orders");
    assertThat(settings.isOn(KafkaInput.UNTIL_END)).isTrue();
    assertThat(settings.pairs(KafkaClients.PROPERTIES, text -> text)).containsOnlyKeys("a", "b");
  }

  @Test
  void amazonsRuntimePropertiesCanNameAFileInTheJarAndOverrideIt() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("properties.json"),
            """
            [{"PropertyGroupId": "other", "PropertyMap": {"colour": "red"}},
             {"PropertyGroupId": "slackwater",
              "PropertyMap": {"job-file": "classpath:packed-job.yaml", "lag": "7s"}}]""");
    Settings settings = JobArguments.read(JobArguments.fromRuntimeProperties(file));

    assertThat(settings.text(PolicySettings.LAG)).contains("7s");
    assertThat(settings.text(KafkaInput.TOPIC)).contains("packed");
    assertThat(JobArguments.fromRuntimeProperties(folder.resolve("none"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "--lagg 5s, Did you mean",
    "--lag, has no value",
    "a.yaml b.yaml, Name one job file",
    "classpath:none.yaml, the jar has no such file",
    "nowhere://bucket/job.yaml, file system"
  })
  void aMistakeIsNamed(String arguments, String problem) {
    assertThatThrownBy(() -> read(arguments))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(problem);
  }

  private static Settings read(String arguments) {
    return JobArguments.read(List.of(arguments.split(" ", -1)));
  }
}
