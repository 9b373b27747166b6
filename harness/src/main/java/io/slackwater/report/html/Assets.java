package io.slackwater.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;

/** Reads the report's parts from the class path. */
final class Assets {
  private Assets() {}

  /**
   * A file beside this class. Browsers hash a script with its line ends made "\n", so this does
   * too.
   */
  static String own(String path) {
    try {
      return IOUtils.toString(requireNonNull(Assets.class.getResource(path), path), UTF_8)
          .replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** d3 under its licence, from whichever version of its WebJar the build has. */
  static String chartLibrary() {
    String jar = own("/META-INF/maven/org.webjars.npm/d3/pom.properties");
    String folder =
        "/META-INF/resources/webjars/d3/"
            + StringUtils.substringBetween(jar + "\n", "version=", "\n");
    return "/*\n" + own(folder + "/LICENSE") + "*/\n" + own(folder + "/dist/d3.min.js");
  }
}
