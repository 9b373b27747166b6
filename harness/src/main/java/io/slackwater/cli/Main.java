package io.slackwater.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.slackwater.decode.schema.Secrets;
import io.slackwater.message.BadInputException;
import io.slackwater.message.OutOfMemory;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.Suggestions;
import io.slackwater.scenario.Arguments;
import io.slackwater.settings.Settings;
import io.slackwater.settings.TextFiles;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command: it parses, runs, and turns each failure into a message and an exit code. */
public final class Main {
  private Main() {}

  /**
   * In the order that help lists them. Not a constant, which could make a logger before {@link
   * #main} has set the level.
   */
  static List<Command> commands() {
    return List.of(
        new CompareCommand(),
        new ReplayCommand(),
        new TuneCommand(),
        new ExplainCommand(),
        new DoctorCommand(),
        new FreshnessCommand(),
        new GenerateCommand(),
        new RecordCommand(),
        new ProduceCommand(),
        new RunCommand(),
        new StatusCommand());
  }

  public static void main(String[] args) {
    showLogs(List.of(args).contains(CommandLines.VERBOSE.flag()));
    // Results go straight to the file descriptor, and what a job's shutdown hook prints must not
    // follow them.
    System.setOut(System.err);
    System.exit(run(List.of(args), Host.ofThisProcess()).number);
  }

  /** Call it before any logger exists, since each reads its level once. */
  static void showLogs(boolean shown) {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", shown ? "info" : "off");
  }

  static ExitCode run(List<String> args, Host host) {
    return run(args, host, commands());
  }

  static ExitCode run(List<String> args, Host host, List<Command> commands) {
    var console = new Console(host);
    try {
      return dispatch(args, host, console, commands);
    } catch (ParameterException e) {
      console.note(usageProblem(e));
      return ExitCode.BAD_INPUT;
    } catch (BadInputException e) {
      console.note(String.valueOf(e.getMessage()));
      return ExitCode.BAD_INPUT;
    } catch (OutOfMemoryError e) {
      console.note(
          "This needs more than Java's %d MB of memory.\nTry JAVA_OPTS=-Xmx4g, a smaller input, or fewer lags or readers."
              .formatted(Runtime.getRuntime().maxMemory() >> 20));
      return ExitCode.RUN_FAILED;
    } catch (RuntimeException e) {
      console.note(
          e instanceof RunFailedException
              ? String.valueOf(e.getMessage())
              : "Slackwater failed: " + e + "\nRun it again with --verbose to see where.");
      if (args.contains(CommandLines.VERBOSE.flag())) {
        e.printStackTrace(host.err());
      }
      return ExitCode.RUN_FAILED;
    } finally {
      console.clearProgress();
    }
  }

  private static ExitCode dispatch(
      List<String> words, Host host, Console console, List<Command> all) {
    List<String> args = words.subList(0, Arguments.endOfOwn(words));
    // Building every command's flags would add a tenth of a second.
    List<Command> named =
        all.stream().filter(each -> args.indexOf(each.usage().name()) == 0).limit(1).toList();
    CommandLine commandLine = CommandLines.of(named.isEmpty() ? all : named);
    commandLine.setOut(new PrintWriter(new OutputStreamWriter(host.out(), UTF_8), true));
    commandLine.setColorScheme(
        CommandLine.Help.defaultColorScheme(host.colour() ? Ansi.ON : Ansi.OFF));
    ParseResult parsed = commandLine.parseArgs(args.toArray(String[]::new));
    if (CommandLine.printHelpIfRequested(parsed)) {
      return ExitCode.DONE;
    }
    ParseResult chosen = parsed.subcommand();
    if (chosen == null) {
      commandLine.usage(host.err(), Ansi.OFF);
      return ExitCode.BAD_INPUT;
    }
    var command = (Command) chosen.commandSpec().userObject();
    Settings flags = CommandLines.flags(command, chosen);
    Arguments arguments =
        Arguments.of(
            List.of(chosen.matchedPositionalValue(0, new String[0])),
            TextFiles.encoding(flags),
            words.stream().skip(args.size() + 1L).toList());
    try {
      return command.run(
          new Invocation(
              arguments, flags, Secrets.hidden(args, command.usage().keys()), host, console));
    } catch (RuntimeException e) {
      OutOfMemory.rethrowIfBehind(e);
      throw e;
    }
  }

  private static String usageProblem(ParameterException e) {
    var spec = e.getCommandLine().getCommandSpec();
    String problem = e.getMessage() + ".";
    if (e instanceof UnmatchedArgumentException unmatched && !unmatched.getUnmatched().isEmpty()) {
      String typed = unmatched.getUnmatched().get(0).replaceFirst("=.*", "");
      boolean isFlag = typed.startsWith("-");
      String what =
          isFlag
              ? "Unknown flag "
              : spec.subcommands().isEmpty() ? "Unexpected argument " : "Unknown command ";
      var known = isFlag ? spec.optionsMap().keySet() : spec.subcommands().keySet();
      problem = what + Printable.quoted(typed) + "." + Suggestions.didYouMean(typed, known);
    }
    return problem + "\nSee " + spec.qualifiedName() + " --help.";
  }
}
