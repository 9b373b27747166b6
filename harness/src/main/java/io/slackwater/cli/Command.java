package io.slackwater.cli;

import io.slackwater.settings.Key;
import java.util.List;

/** One command of {@code slackwater}. It reads settings, calls the work and prints the result. */
interface Command {
  /**
   * What {@code --help} shows and the parser accepts.
   *
   * @param argument the label of the arguments, such as {@code TAPE-OR-SCENARIO}; empty for none
   * @param examples whole command lines
   */
  record Usage(
      String name, String summary, String argument, List<Section> sections, List<String> examples) {
    List<Key> keys() {
      return sections.stream().flatMap(section -> section.keys().stream()).toList();
    }
  }

  /** Flags that belong under one heading. */
  record Section(String heading, List<Key> keys) {}

  Usage usage();

  ExitCode run(Invocation invocation);
}
