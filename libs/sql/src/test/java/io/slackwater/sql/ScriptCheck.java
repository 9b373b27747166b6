package io.slackwater.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.rows.TableTapes;
import io.slackwater.settings.Settings;
import io.slackwater.settings.Variables;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What must hold of the project's own reading of a script. */
public final class ScriptCheck {
  private ScriptCheck() {}

  public static void statementsAndWatermarks(byte[] input) {
    String text = new String(input, UTF_8);
    for (Statement statement : new SqlScript("job.sql", text).with(Map.of("A", "a")).statements()) {
      assertThat(statement.placedText().chars().filter(c -> c == '\n').count() + 1)
          .isEqualTo(statement.script().lineAt(statement.end()));
      assertThat(statement.after("CREATE TABLE").name()).isNotNull();
      WatermarkClause.in(statement)
          .filter(clause -> clause.lagMillis() != null)
          .ifPresent(
              clause ->
                  assertThat(clause.with(Duration.ofMinutes(2)).text())
                      .contains("INTERVAL '2' MINUTE"));
    }
  }

  /** Takes it through the planner too, up to where tapes would be read. */
  public static void planned(byte[] input) {
    var planner =
        new SqlPlanner(
            new SqlScript("job.sql", new String(input, UTF_8)).with(Map.of()).statements(),
            ScriptCheck.class.getClassLoader(),
            new TableTapes(
                Settings.EMPTY,
                List.of(),
                InputStream.nullInputStream(),
                new Variables(Map.of()),
                ScriptReplays.SILENT),
            Settings.EMPTY,
            ScriptReplays.SILENT);
    planner.plan();
    assertThat(planner.queries)
        .allSatisfy(query -> assertThat(query.sink().columnNames()).isNotEmpty());
  }
}
