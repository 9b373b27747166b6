package io.slackwater.report;

import io.slackwater.analysis.explain.ClaimState;
import io.slackwater.analysis.explain.Explanation;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.replay.Trace;
import io.slackwater.report.Block.Style;
import io.slackwater.time.Durations;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Renders {@code explain}. */
public record ExplanationReport(Explanation document) implements Report {
  @Override
  public List<Block> page() {
    Times times = Times.of(document().tape());
    var page = new ArrayList<Block>();
    page.add(Style.HEADLINE.of(headline(times)));
    if (document.stall() != null) {
      page.add(Style.WARNING.of(document.stall().message()));
    }
    if (!document.story().isEmpty()) {
      page.add(Style.PARAGRAPH.of(String.join(" ", document.story())));
      if (document.placements().size() > 1) {
        page.add(placements(times));
      }
      page.add(
          Style.HEADING.of(
              document.placements().size() > 1 ? "Its earliest window" : "Its window"));
    }
    page.add(Style.PARAGRAPH.of(String.join(" ", document.windowStory())));
    if (!document.window().revisions().isEmpty()) {
      page.add(revisions(times));
    }
    document.timeState().audit().checks().stream()
        .filter(check -> !check.ok())
        .forEach(
            check -> page.add(Style.WARNING.of("The audit's check " + check.id() + " failed.")));
    return page;
  }

  /** An event's windows, or a window's claims. */
  @Override
  public Table sheet() {
    Explanation.EventView event = document.event();
    if (event != null) {
      return Table.of(document.placements())
          .text("id", each -> Objects.requireNonNullElse(event.id(), ""))
          .plain("line", each -> event.line())
          .text("key", each -> event.key())
          .plain("event_time", each -> event.eventTime())
          .plain("arrival_time", each -> event.arrivalTime())
          .plain("watermark", each -> document.watermark())
          .plain("start", Explanation.PlacementView::start)
          .plain("end", Explanation.PlacementView::end)
          .plain("fate", Explanation.PlacementView::fate)
          .plain("needed_lag_ms", Explanation.PlacementView::neededLagMs)
          .plain("backfilled", Explanation.PlacementView::backfilled)
          .build();
    }
    return Table.of(document.timeState().claimState().claims())
        .text("key", claim -> Objects.requireNonNullElse(claim.scope().key(), ""))
        .plain("start", claim -> Instant.ofEpochMilli(claim.scope().windowStartMs()))
        .plain("end", claim -> Instant.ofEpochMilli(claim.scope().windowEndMs()))
        .plain("status", ClaimState.Claim::status)
        .plain("count", claim -> claim.scope().eventCount())
        .plain("as_of", ClaimState.Claim::asOf)
        .text("claim", ClaimState.Claim::text)
        .build();
  }

  private String headline(Times times) {
    Explanation.EventView event = document.event();
    Explanation.WindowView window = document.window();
    String policy = document.policy().name();
    if (event == null || document.fate() == null) {
      return "With %s, the window %s is %s."
          .formatted(policy, times.window(window.start(), window.end()), Words.of(window.status()));
    }
    String fate =
        document.fate() == Trace.Fate.CORRECTED ? "a correction" : Words.of(document.fate());
    return "With %s, %s was %s%s."
        .formatted(policy, name(event), document.partlyLate() ? "partly " : "", fate);
  }

  private Table placements(Times times) {
    return Table.of(document.placements())
        .text("window", each -> times.window(each.start(), each.end()))
        .text("fate", each -> Words.of(each.fate()) + (each.backfilled() ? ", backfilled" : ""))
        .figure("needed lag", each -> Durations.format(each.neededLagMs()))
        .build();
  }

  private Table revisions(Times times) {
    Explanation.WindowView window = document.window();
    List<Explanation.RevisionView> all = window.revisions();
    boolean grew =
        all.stream()
            .anyMatch(
                each -> !each.start().equals(window.start()) || !each.end().equals(window.end()));
    return Table.of(all)
        .when(grew, table -> table.text("session", each -> times.window(each.start(), each.end())))
        .count("revision", Explanation.RevisionView::revision)
        .text("kind", each -> Words.of(each.kind()))
        .when(
            document().tape().snapshot() != null,
            table -> table.text("published", each -> times.instant(each.publishedAt())))
        .count("count", Explanation.RevisionView::count)
        .when(
            window.sum() != null,
            table ->
                table.figure(
                    "sum", each -> each.sum() == null ? Table.NO_DATA : each.sum().toPlainString()))
        .text("set off by", each -> each.cause() == null ? "the watermark" : name(each.cause()))
        .build();
  }

  private static String name(Explanation.EventView event) {
    String noun = event.retraction() ? "retraction" : "event";
    return event.id() == null
        ? "the " + noun + " on line " + event.line()
        : noun + " " + Printable.shortened(event.id(), 60);
  }
}
