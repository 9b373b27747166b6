package io.slackwater.report;

import io.slackwater.analysis.status.Status;
import io.slackwater.message.Words;
import io.slackwater.profile.LagProfile;
import io.slackwater.report.Block.Style;
import io.slackwater.time.Durations;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Renders {@code status}. */
public record StatusReport(Status document) implements Report {
  private static final int MOST_PERIODS = 48;
  private static final int MOST_FEEDS = 10;

  @Override
  public List<Block> page() {
    var page = new ArrayList<>(Block.of(document.conclusion()));
    document.warnings().forEach(warning -> page.add(Style.WARNING.of(warning)));
    if (document.recommended() != null) {
      page.addAll(tradeOff(document.recommended().lagMs()));
      page.addAll(periods());
    }
    if (!document.sources().isEmpty()) {
      page.add(Style.HEADING.of("Most late events"));
      page.add(
          Table.of(document.sources())
              .text("Source", LagProfile.LateSource::name)
              .count("Late, at least", LagProfile.LateSource::late)
              .figure("Of all late", it -> Words.percent(it.late(), document.totals().late()))
              .build());
    }
    if (!document.staleFeeds().isEmpty()) {
      page.add(Style.HEADING.of(Words.count(document.staleFeeds().size(), "stale feed")));
      page.add(
          Table.of(document.staleFeeds().stream().limit(MOST_FEEDS).toList())
              .text("Feed", Status.StaleFeed::name)
              .figure("Age when last reported", feed -> Times.span(feed.ageMs()))
              .build());
    }
    return page;
  }

  @Override
  public Table sheet() {
    return Table.of(document.periods())
        .plain("start", Status.Period::start)
        .plain("end", Status.Period::end)
        .plain("received", it -> it.totals().received())
        .plain("accepted", it -> it.totals().accepted())
        .plain("corrected", it -> it.totals().corrected())
        .plain("late", it -> it.totals().late())
        .plain("lost", it -> it.totals().lost())
        .plain("needed_lag_ms", Status.Period::neededLagMs)
        .build();
  }

  private List<Block> tradeOff(long leastMillis) {
    long received = document.totals().received();
    var blocks = new ArrayList<>(CurveChart.of(document.curve(), received, leastMillis));
    blocks.add(
        Table.of(document.candidates())
            .figure("Lag", it -> Durations.format(it.lagMs()))
            .figure("Accepted", it -> document.target().percentOf(it.accepted(), received))
            .count("Missed", it -> received - it.accepted())
            .text("Note", it -> noteOn(it.lagMs(), leastMillis))
            .build());
    blocks.add(
        Style.FOOTNOTE.of(
            "Job %s, with %s. Needed lags are rounded up by at most 1%%."
                .formatted(document.job(), document.window())));
    return blocks;
  }

  private String noteOn(long lagMillis, long leastMillis) {
    boolean own = Objects.equals(document.lagMs(), lagMillis);
    return lagMillis == leastMillis
        ? (own ? "least, and the job's" : "least")
        : own ? "the job's" : "";
  }

  private List<Block> periods() {
    List<Status.Period> all = document.periods();
    int hidden = Math.max(0, all.size() - MOST_PERIODS);
    return List.of(
        Style.HEADING.of(
            "By when it was published, in UTC"
                + (hidden == 0 ? "" : " (the last %d of %d)".formatted(MOST_PERIODS, all.size()))),
        Table.of(all.subList(hidden, all.size()))
            .text("From", it -> new Times(null).instant(it.start()))
            .count("Received", it -> it.totals().received())
            .figure(
                "Accepted",
                it -> document.target().percentOf(it.totals().accepted(), it.totals().received()))
            .count("Corrected", it -> it.totals().corrected())
            .count("Late", it -> it.totals().late())
            .count("Events lost", it -> it.totals().lost())
            .figure(
                "Lag needed",
                it -> it.neededLagMs() == null ? Table.NO_DATA : Durations.format(it.neededLagMs()))
            .text("Target", it -> it.targetMet() ? "" : "missed")
            .build());
  }
}
