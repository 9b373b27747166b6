package io.slackwater.report;

import io.slackwater.analysis.Conclusion;
import io.slackwater.finding.Cure;
import io.slackwater.finding.Finding;
import java.util.List;

/** A part of a page. Its text is plain: each format escapes what it must. */
sealed interface Block permits Block.Text, Block.Code, Block.Fold, Table, CurveChart, LineChart {
  /** The headline, and under it the rest. */
  static List<Block> of(Conclusion conclusion) {
    Block headline = Style.HEADLINE.of(conclusion.headline());
    return conclusion.reasons().isEmpty()
        ? List.of(headline)
        : List.of(headline, Style.FOOTNOTE.of(String.join(" ", conclusion.reasons())));
  }

  static Block of(Finding finding) {
    return (finding.severity() == Finding.Severity.INFO ? Style.PARAGRAPH : Style.WARNING)
        .of(finding.code() + ": " + finding.sentences());
  }

  static Block of(Cure cure) {
    return Style.PARAGRAPH.of("Cure: " + cure.setting() + ". " + cure.effect());
  }

  /** Text that may be wrapped. */
  record Text(Style style, String text) implements Block {}

  /** Lines that must stay as they are: settings to paste, or a chart. */
  record Code(String language, String text) implements Block {}

  /** Blocks that a reader opens. Only HTML has them. */
  record Fold(String summary, boolean open, List<Block> inside) implements Block {}

  /** What a text is on its page. A footnote is set close to the block before it. */
  enum Style {
    HEADLINE,
    HEADING,
    PARAGRAPH,
    WARNING,
    FOOTNOTE;

    Block of(String text) {
      return new Text(this, text);
    }
  }
}
