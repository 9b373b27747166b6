package io.slackwater.cli;

import java.util.Objects;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;

/** The versions of this build, from its jars' manifests. */
final class Versions {
  private Versions() {}

  static String slackwater() {
    return of(Versions.class);
  }

  static String flink() {
    return of(WatermarkStrategy.class);
  }

  private static String of(Class<?> member) {
    return Objects.requireNonNullElse(member.getPackage().getImplementationVersion(), "unpackaged");
  }
}
