package io.slackwater.cli;

import static java.util.stream.Collectors.joining;

import io.slackwater.decode.schema.Secrets;
import io.slackwater.files.OutputFile;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.TapeDriver;
import io.slackwater.report.html.HtmlReport;
import io.slackwater.report.html.model.Page;
import io.slackwater.report.html.model.Pages;
import io.slackwater.settings.Key;
import io.slackwater.settings.SettingsFile;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The HTML report that {@code compare} and {@code tune} write on request. */
record ReportFile(OutputFile file, Pages pages, ScenarioContext context, Invocation invocation) {
  static final Key KEY =
      new Key("report", "FILE", "Also write a report: one HTML page that works offline.");

  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+=:,./-]+");

  /** Call it before the command's first pass, which then serves the page too. */
  static ReportFile of(
      OutputFile file,
      Engine engine,
      TapeDriver tape,
      Experiment experiment,
      ScenarioContext context,
      Invocation invocation) {
    return new ReportFile(file, new Pages(engine, tape, experiment), context, invocation);
  }

  /** Writes the page that {@code gather} makes, where {@code engine} is what counted the totals. */
  void write(String engine, BiFunction<Pages, Page.Origin, Page> gather) {
    Stream<String> words =
        Secrets.hidden(invocation.commandLine()).stream().map(ReportFile::quoted);
    String command = words.collect(joining(" ", "slackwater ", ""));
    String about = context.settings().text(SettingsFile.DESCRIPTION).orElse(null);
    var origin = new Page.Origin(command, engine, Versions.slackwater(), Versions.flink(), about);
    file.write(HtmlReport.of(gather.apply(pages, origin)));
    context.notice("Wrote " + file.path() + ".");
  }

  /** As a shell would need it. */
  private static String quoted(String word) {
    return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
