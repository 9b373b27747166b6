package io.slackwater.cli;

import io.slackwater.files.OutputFile;
import io.slackwater.report.Format;
import io.slackwater.report.Report;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;

/** The formats of a command whose figures can also be scraped. */
enum MonitoringFormat {
  TEXT,
  JSON,
  CSV,
  MARKDOWN,
  PROMETHEUS;

  static final Key KEY =
      new Key("format", "FORMAT", "text (default), json, csv, markdown or prometheus.");

  static MonitoringFormat from(Settings settings) {
    return settings.choice(KEY, MonitoringFormat.class).orElse(TEXT);
  }

  /** Prints the report, or else the figures to scrape. */
  void print(Invocation invocation, Report report, OutputFile.Content scraped) {
    invocation.print(
        this == PROMETHEUS
            ? scraped
            : out -> Format.valueOf(name()).write(report, out, invocation.host().colour()));
  }
}
