package io.slackwater.cli;

import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** Builds picocli's model from the commands' keys, so that a flag is declared only once. */
final class CommandLines {
  static final Key VERBOSE =
      Key.toggle("verbose", "Show Flink's and Kafka's logs, and all that tune found.");

  private static final int WIDTH = 100;

  private CommandLines() {}

  static CommandLine of(List<Command> commands) {
    CommandSpec root =
        CommandSpec.create()
            .name("slackwater")
            .mixinStandardHelpOptions(true)
            .version("slackwater " + Versions.slackwater() + " (Flink " + Versions.flink() + ")");
    root.usageMessage()
        .description("How long should this stream wait for late events? Replay a tape and see.", "")
        .customSynopsis("slackwater COMMAND TAPE-OR-SCENARIO [flags]")
        .commandListHeading("%nCommands:%n")
        .footer(
            footer(
                List.of(
                    "slackwater compare scenarios/backfill.yaml",
                    "slackwater tune orders.jsonl --window 1m --target 99.9%",
                    "slackwater compare --help")));
    commands.forEach(command -> root.addSubcommand(command.usage().name(), spec(command)));
    return new CommandLine(root)
        .setUsageHelpWidth(WIDTH)
        .setUsageHelpLongOptionsMaxWidth(30)
        .setExpandAtFiles(false)
        .setSeparator("=");
  }

  /** The flags that were given, as settings. */
  static Settings flags(Command command, ParseResult parsed) {
    Settings flags = Settings.EMPTY;
    for (Key key : command.usage().keys()) {
      OptionSpec option = parsed.matchedOption(key.flag());
      if (option != null) {
        flags =
            key.isToggle()
                ? flags.with(key, option.originalStringValues().get(0))
                : flags.with(key, option.<String[]>getValue());
      }
    }
    return flags;
  }

  private static CommandSpec spec(Command command) {
    Command.Usage usage = command.usage();
    CommandSpec spec = CommandSpec.wrapWithoutInspection(command).interpolateVariables(false);
    spec.usageMessage()
        .description(literal(usage.summary()), "")
        .customSynopsis(
            ("slackwater " + usage.name() + " " + usage.argument()).strip() + " [flags]")
        .sortOptions(false)
        .footer(footer(usage.examples()));
    if (!usage.argument().isEmpty()) {
      spec.addPositional(
          PositionalParamSpec.builder()
              .paramLabel(usage.argument())
              .type(String[].class)
              .arity("0..*")
              .hidden(true)
              .build());
    }
    spec.addOption(
        OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this help.").build());
    spec.addOption(option(VERBOSE));
    for (Command.Section section : usage.sections()) {
      var group = ArgGroupSpec.builder().validate(false).heading("%n" + section.heading() + ":%n");
      section.keys().forEach(key -> group.addArg(option(key)));
      spec.addArgGroup(group.build());
    }
    return spec;
  }

  private static OptionSpec option(Key key) {
    OptionSpec.Builder option = OptionSpec.builder(key.flag()).description(key.help());
    if (key.isToggle()) {
      // The setting itself judges a value that follows an equals sign.
      return option.type(boolean.class).converters(text -> true).build();
    }
    option.type(String[].class).arity("1").paramLabel(key.label()).hideParamSyntax(true);
    return option.build();
  }

  private static String[] footer(List<String> examples) {
    return Stream.concat(
            Stream.of("", "Examples:"), examples.stream().map(example -> "  " + literal(example)))
        .toArray(String[]::new);
  }

  // picocli passes help through String.format.
  private static String literal(String text) {
    return text.replace("%", "%%");
  }
}
