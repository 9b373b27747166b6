package io.slackwater.report;

import io.slackwater.analysis.Document;
import io.slackwater.replay.TapeSummary;
import java.util.List;

/** One result, ready for every format. A report renders; it decides nothing. */
public interface Report {
  /** What JSON shows. */
  Document document();

  /** What text and Markdown show. The format adds the tape's summary at the end. */
  List<Block> page();

  /** What CSV shows. The format adds the tape's summary as columns. */
  Table sheet();

  default TapeSummary tape() {
    return document().tape();
  }
}
