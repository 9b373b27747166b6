package io.slackwater.sql;

import java.util.Comparator;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** Puts this text in the place of a range of a script's. */
record Edit(int start, int end, String text) {
  static Edit of(Statement words, String text) {
    return new Edit(words.start(), words.end(), text);
  }

  /**
   * The edits may come in any order. Only bad syntax makes two overlap, and then the first counts.
   */
  static String apply(String original, List<Edit> edits) {
    var edited = new StringBuilder();
    int done = 0;
    for (Edit edit :
        edits.stream()
            .sorted(Comparator.comparingInt(Edit::start).thenComparingInt(Edit::end))
            .toList()) {
      if (edit.start() >= done) {
        edited.append(original, done, edit.start()).append(edit.text());
        done = edit.end();
      }
    }
    return edited.append(original, done, original.length()).toString();
  }

  /** With as many line breaks as it replaces, so that Flink's line numbers stay the file's. */
  Edit keepingLines(String original) {
    return new Edit(
        start,
        end,
        text.replace('\n', ' ')
            + "\n".repeat(StringUtils.countMatches(original.substring(start, end), '\n')));
  }
}
