package io.slackwater.sql;

import io.slackwater.message.Notice;
import io.slackwater.rows.OutputRows;
import io.slackwater.rows.ReplayKeys;
import io.slackwater.rows.TableTapes;
import io.slackwater.rows.Truth;
import io.slackwater.settings.Settings;
import io.slackwater.settings.Variables;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.read.Tapes;
import java.io.InputStream;
import java.util.List;
import java.util.Map;

/** Plans scripts for tests that look at every row. */
final class ScriptReplays {
  static final TapeListener SILENT =
      new TapeListener() {
        @Override
        public void accept(Notice notice) {}

        @Override
        public void progress(double share) {}
      };

  private ScriptReplays() {}

  /** Each table is {@code NAME=FILE}. A record that cannot be read fails the test. */
  static ScriptReplay of(String script, String... tables) {
    return of(script, Settings.EMPTY.with(ReplayKeys.TABLE, tables));
  }

  static ScriptReplay of(String script, Settings given) {
    Settings settings = given.with(Tapes.STRICT, "true");
    var tapes =
        new TableTapes(
            settings, List.of(), InputStream.nullInputStream(), new Variables(Map.of()), SILENT);
    return new ScriptReplay(List.of(new SqlScript("job.sql", script)), tapes, settings, SILENT);
  }

  static List<String> truth(ScriptReplay job) {
    return rows(job.truth(List.of()).stream().map(Truth::output).toList());
  }

  /** The rows of every output, as sorted text. */
  static List<String> rows(List<OutputRows> outputs) {
    return outputs.stream()
        .flatMap(output -> output.rows().stream())
        .map(row -> row.cells().toString())
        .sorted()
        .toList();
  }
}
