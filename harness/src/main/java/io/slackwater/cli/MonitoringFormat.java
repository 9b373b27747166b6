package io.slackwater.cli;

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
}
