package io.slackwater.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;

/** Writes the shell completion script. The build runs it to fill the distribution. */
final class Completion {
  private Completion() {}

  public static void main(String[] args) throws IOException {
    Files.writeString(
        Path.of(args[0]), AutoComplete.bash("slackwater", CommandLines.of(Main.commands())));
  }
}
