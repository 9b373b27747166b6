package io.slackwater.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs the command in this JVM, as a user would from a shell. */
public record Cli(int exit, String out, String err) {
  /** What the wall clock reads in tests. */
  public static final Instant NOW = Instant.parse("2026-06-01T12:00:00Z");

  /** The project's top folder. */
  public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  public static Cli run(Object... args) {
    return run(new byte[0], Map.of(), InstantSource.fixed(NOW), args);
  }

  public static Cli run(
      byte[] stdin, Map<String, String> environment, InstantSource clock, Object... args) {
    var out = new ByteArrayOutputStream();
    var err = new StringWriter();
    var host =
        new Host(
            new ByteArrayInputStream(stdin),
            out,
            new PrintWriter(err, true),
            environment,
            clock,
            false,
            false);
    // A text with spaces is several words; a Path is always one.
    List<String> words =
        Arrays.stream(args)
            .flatMap(
                arg ->
                    arg instanceof String text
                        ? Arrays.stream(text.split(" ", -1))
                        : Stream.of(arg.toString()))
            .toList();
    return new Cli(Main.run(words, host).number, out.toString(UTF_8), err.toString());
  }

  public static Path scenario(String name) {
    return ROOT.resolve("scenarios/" + name + ".yaml");
  }

  public JsonNode json() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (IOException e) {
      throw new AssertionError("Not JSON: " + this, e);
    }
  }
}
