package io.slackwater.report;

import io.slackwater.analysis.SeenIds;
import io.slackwater.analysis.freshness.Freshness;
import io.slackwater.analysis.freshness.RowAudit;
import io.slackwater.freshness.FeedStatus;
import io.slackwater.message.Words;
import io.slackwater.report.Block.Style;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Renders {@code freshness}. */
public record FreshnessReport(Freshness document) implements Report {
  private static final int MOST_FEEDS = 200;
  private static final int MOST_ROWS = 5;

  private static final Comparator<FeedStatus> WORST_FIRST =
      Comparator.comparing((FeedStatus feed) -> !feed.alarm())
          .thenComparing(feed -> feed.status() == FeedStatus.Status.FRESH)
          .thenComparing(FeedStatus::name);

  @Override
  public List<Block> page() {
    Times times = new Times(document.now());
    var page = new ArrayList<Block>();
    page.add(
        Style.HEADLINE.of("At %s, %s.".formatted(Instants.readable(document.now()), verdict())));
    if (document.savedReport() != null) {
      document.feeds().stream()
          .map(FeedStatus::ageMs)
          .filter(Objects::nonNull)
          .min(Comparator.naturalOrder())
          .map(age -> "The newest data in this saved report is " + Times.span(age) + " old.")
          .ifPresent(text -> page.add(Style.PARAGRAPH.of(text)));
    }
    page.add(feeds(times));
    if (document.feeds().size() > MOST_FEEDS) {
      page.add(
          Style.FOOTNOTE.of(
              Words.number(document.feeds().size() - MOST_FEEDS)
                  + " more are in the JSON and the CSV."));
    }
    String factor = BigDecimal.valueOf(document.factor()).stripTrailingZeros().toPlainString();
    page.add(
        Style.FOOTNOTE.of(
            "A feed is stale once its age is over %s times its expected interval."
                .formatted(factor)));
    if (count(FeedStatus.Status.UNKNOWN) > 0) {
      page.add(
          Style.FOOTNOTE.of(
              "Unknown means too little history. State the interval with --cadence FEED=5m."));
    }
    if (document.afterNow() > 0) {
      String events = Words.count(document.afterNow(), "event");
      page.add(Style.FOOTNOTE.of("This leaves out " + events + " that arrived later."));
    }
    RowAudit audit = document.audit();
    if (audit != null) {
      list(page, times, audit.delayed(), "already stale on arrival", "delay");
      list(
          page,
          times,
          audit.restamped(),
          "re-sent with a newer event time, so the feed may be older than it looks",
          "newer by");
      list(page, times, audit.future(), "from the future, and left out", "ahead by");
      if (!audit.complete()) {
        page.add(
            Style.FOOTNOTE.of(
                "Ids re-sent over %s ids apart may have been missed."
                    .formatted(Words.number(SeenIds.REACH))));
      }
    }
    return page;
  }

  @Override
  public Table sheet() {
    return Table.of(document.feeds())
        .text("feed", FeedStatus::name)
        .plain("watermark", FeedStatus::watermark)
        .plain("now", feed -> document.now())
        .plain("age_ms", FeedStatus::ageMs)
        .plain("expected_interval_ms", FeedStatus::expectedIntervalMs)
        .plain("median_gap_ms", FeedStatus::medianGapMs)
        .plain("status", FeedStatus::status)
        .plain("alarm", FeedStatus::alarm)
        .build();
  }

  private String verdict() {
    String feeds = Words.count(document.feeds().size(), "feed");
    long stale = count(FeedStatus.Status.STALE);
    long unknown = count(FeedStatus.Status.UNKNOWN);
    long shown = stale > 0 ? stale : count(FeedStatus.Status.FRESH);
    return "%s of %s %s %s%s"
        .formatted(
            Words.number(shown),
            feeds,
            shown == 1 ? "is" : "are",
            stale > 0 ? "stale" : "fresh",
            unknown == 0 ? "" : ", and " + Words.number(unknown) + " unknown");
  }

  private Table feeds(Times times) {
    return Table.of(document.feeds().stream().sorted(WORST_FIRST).limit(MOST_FEEDS).toList())
        .text("feed", FeedStatus::name)
        .figure("age", feed -> Times.span(feed.ageMs()))
        .text("status", feed -> feed.alarm() ? "stale: alarm" : Words.of(feed.status()))
        .figure(
            "expected",
            feed ->
                Times.span(feed.expectedIntervalMs()) + (feed.cadenceStated() ? " (stated)" : ""))
        .when(
            document.savedReport() == null,
            table -> table.figure("median gap", feed -> Times.span(feed.medianGapMs())))
        .figure(
            "newest event",
            feed -> feed.watermark() == null ? "none" : times.instant(feed.watermark()))
        .build();
  }

  private static void list(
      List<Block> page, Times times, RowAudit.Listing listing, String what, String gap) {
    if (listing.count() == 0) {
      return;
    }
    page.add(Style.HEADING.of("Audit: " + Words.count(listing.count(), "row") + " " + what));
    page.add(
        Table.of(listing.rows().stream().limit(MOST_ROWS).toList())
            .count("line", RowAudit.Entry::line)
            .text("feed", RowAudit.Entry::feed)
            .text("id", row -> Objects.requireNonNullElse(row.id(), Table.NO_DATA))
            .figure("event time", row -> times.instant(row.eventTime()))
            .figure(gap, row -> Times.span(row.gapMs()))
            .build());
  }

  private long count(FeedStatus.Status status) {
    return document.feeds().stream().filter(feed -> feed.status() == status).count();
  }
}
