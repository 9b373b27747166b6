package io.slackwater.report.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Properties;

/** Reads the report's parts from the class path. */
final class Assets {
  private Assets() {}

  /**
   * A file beside this class. Browsers hash a script with its line ends made "\n", so this does
   * too.
   */
  static String own(String path) {
    try (InputStream in = Assets.class.getResourceAsStream(path)) {
      byte[] bytes = requireNonNull(in, () -> path + " is missing from this build").readAllBytes();
      return new String(bytes, UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** d3 under its licence, from whichever version of its WebJar the build has. */
  static String chartLibrary() {
    var jar = new Properties();
    try {
      jar.load(new StringReader(own("/META-INF/maven/org.webjars.npm/d3/pom.properties")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String folder = "/META-INF/resources/webjars/d3/" + jar.getProperty("version");
    return "/*\n" + own(folder + "/LICENSE") + "*/\n" + own(folder + "/dist/d3.min.js");
  }
}
