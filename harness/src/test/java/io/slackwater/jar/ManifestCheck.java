package io.slackwater.jar;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** What must hold of what a jar says of itself. */
public final class ManifestCheck {
  private ManifestCheck() {}

  public static void classAndRelease(Path jar) {
    JarManifest manifest = JarManifest.of(jar);

    assertThat(manifest.mainClass().stream()).noneMatch(String::isBlank);
    assertThat(manifest.flink().stream()).allMatch(release -> release.matches("[12]\\.\\d+"));
  }
}
