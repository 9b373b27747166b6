package io.slackwater.report;

import io.slackwater.analysis.Document;
import io.slackwater.replay.TapeSummary;
import java.util.List;
import java.util.Optional;

/** One result, ready for every format. A report renders; it decides nothing. */
public interface Report {
  /** What JSON shows. */
  Object document();

  /** What text and Markdown show. The format adds the tape's summary at the end. */
  List<Block> page();

  /** What an HTML page shows of it, besides any charts that the page has of its own. */
  default List<Block> html() {
    return page();
  }

  /** What CSV shows. The format adds the tape's summary as columns. */
  Table sheet();

  /** Empty if it rests on several tapes, and so says itself what they are. */
  default Optional<TapeSummary> tape() {
    return document() instanceof Document one ? Optional.of(one.tape()) : Optional.empty();
  }
}
