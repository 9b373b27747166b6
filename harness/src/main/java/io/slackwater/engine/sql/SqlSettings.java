package io.slackwater.engine.sql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.config.TableConfigOptions;

/** A script's SET and RESET. Only what can change a query's rows is passed to Flink. */
final class SqlSettings {
  private static final Pattern KEPT =
      Pattern.compile(
          "table\\.(?:exec\\.(?!uid|async-state|resource)|optimizer\\.|local-time-zone|legacy-"
              + "|generated-code\\.|column-expansion|dynamic-table-options).*"
              + "|pipeline\\.global-job-parameters");
  private static final Pattern SETTING = Pattern.compile("(?s)'?([^'=\\s]+)'?\\s*(?:=\\s*(.*))?");

  private final Configuration flink;

  SqlSettings(Configuration flink) {
    this.flink = flink;
    setDefaults();
  }

  void apply(Statement statement) {
    Statement rest = statement.from(1);
    boolean resets = statement.opensWith("RESET");
    Matcher setting = SETTING.matcher(rest.text());
    if (rest.tokens().isEmpty()) {
      flink.keySet().stream()
          .filter(key -> resets && KEPT.matcher(key).matches())
          .forEach(flink::removeKey);
    } else if (!setting.matches() || resets != (setting.group(2) == null)) {
      throw statement.problem("expected SET 'key' = 'value'; or RESET 'key';");
    } else if (resets) {
      flink.removeKey(setting.group(1));
    } else {
      set(setting.group(1), rest.from(rest.outsideBrackets("=") + 1), statement);
    }
    setDefaults();
  }

  private void set(String key, Statement written, Statement statement) {
    if (written.tokens().isEmpty() || (written.opensWith("'\\S*") && written.tokens().size() > 1)) {
      throw statement.problem("expected one value in quotes. Is a semicolon missing after it?");
    }
    String value = written.tokens().size() == 1 ? written.name() : written.text();
    if (key.equals("execution.runtime-mode") && value.equalsIgnoreCase("batch")) {
      throw statement.problem("a batch job has no watermarks, so no lag can make its rows wrong.");
    }
    if (KEPT.matcher(key).matches()) {
      flink.setString(key, value);
    }
  }

  private void setDefaults() {
    // Flink would take this machine's zone.
    if (!flink.contains(TableConfigOptions.LOCAL_TIME_ZONE)) {
      flink.set(TableConfigOptions.LOCAL_TIME_ZONE, "UTC");
    }
  }
}
