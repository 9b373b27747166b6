package io.slackwater.report;

import io.slackwater.analysis.Replay;
import io.slackwater.event.Role;
import io.slackwater.message.Words;
import io.slackwater.policy.OnLate;
import io.slackwater.replay.Fates;
import io.slackwater.replay.LateEvent;
import io.slackwater.replay.OpenWindow;
import io.slackwater.replay.Publication;
import io.slackwater.report.Block.Style;
import io.slackwater.time.Durations;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Renders {@code replay}. */
public record ReplayReport(Replay document) implements Report {
  @Override
  public List<Block> page() {
    Fates totals = document.totals();
    var page = new ArrayList<Block>();
    page.add(
        Style.HEADLINE.of(
            "With %s and %s: %s accepted, %s corrected, %s late%s."
                .formatted(
                    document.policy().name(),
                    document.window(),
                    Words.number(totals.accepted()),
                    Words.number(totals.corrected()),
                    Words.number(totals.late()),
                    totals.partlyLate() == 0
                        ? ""
                        : " (" + Words.count(totals.partlyLate(), "event") + " partly)")));
    if (document.stall() != null) {
      page.add(Style.WARNING.of(document.stall().message()));
    }
    Times times = Times.of(document().tape());
    section(page, "Published", document.results(), results(times));
    section(
        page,
        document.policy().onLate() == OnLate.DROP ? "Late, and dropped" : "Late",
        document.late(),
        late(times));
    section(
        page,
        document.watermark() == null
            ? "Still open, with no watermark yet"
            : "Still open at watermark " + times.instant(document.watermark()),
        document.open(),
        open(times));
    return page;
  }

  @Override
  public Table sheet() {
    return Table.<SheetLine>of(
            () ->
                Stream.concat(
                    Stream.concat(
                        document.results().stream().map(SheetLine::of),
                        document.late().stream().map(SheetLine::of)),
                    document.open().stream().map(SheetLine::of)))
        .text("kind", SheetLine::kind)
        .text("key", SheetLine::key)
        .plain("start", SheetLine::start)
        .plain("end", SheetLine::end)
        .plain("count", SheetLine::count)
        .plain("sum", SheetLine::sum)
        .plain("revision", SheetLine::revision)
        .plain("watermark", SheetLine::watermark)
        .text("id", row -> row.late() == null ? "" : Objects.toString(row.late().id(), ""))
        .plain("event_time", row -> row.late() == null ? null : row.late().eventTime())
        .plain("needed_lag_ms", row -> row.late() == null ? null : row.late().neededLagMs())
        .build();
  }

  private record SheetLine(
      String kind,
      String key,
      Instant start,
      Instant end,
      @Nullable Long count,
      @Nullable BigDecimal sum,
      @Nullable Long revision,
      @Nullable Instant watermark,
      @Nullable LateEvent late) {
    static SheetLine of(Publication it) {
      String kind = Words.of(it.kind());
      return new SheetLine(
          kind,
          it.key(),
          it.start(),
          it.end(),
          it.count(),
          it.sum(),
          it.revision(),
          it.watermark(),
          null);
    }

    static SheetLine of(LateEvent it) {
      return new SheetLine(
          "late", it.key(), it.start(), it.end(), null, null, null, it.watermark(), it);
    }

    static SheetLine of(OpenWindow it) {
      return new SheetLine(
          "open", it.key(), it.start(), it.end(), it.count(), it.sum(), null, null, null);
    }
  }

  private static void section(List<Block> page, String heading, List<?> items, Table table) {
    page.add(Style.HEADING.of(heading));
    page.add(items.isEmpty() ? Style.PARAGRAPH.of("None.") : table);
  }

  private Table results(Times times) {
    return Table.of(document.results())
        .text("Watermark", result -> times.instant(result.watermark()))
        .text("Window", result -> times.window(result.start(), result.end()))
        .when(has(Role.KEY), table -> table.text("Key", Publication::key))
        .count("Count", Publication::count)
        .when(has(Role.VALUE), table -> table.figure("Sum", result -> sum(result.sum())))
        .count("Rev", Publication::revision)
        .text(
            "Kind",
            result ->
                Words.of(result.kind())
                    + (result.cause() == null || result.cause().id().isEmpty()
                        ? ""
                        : " by " + result.cause().id()))
        .build();
  }

  private Table late(Times times) {
    return Table.of(document.late())
        .text("Event", late -> Objects.requireNonNullElse(late.id(), "line " + late.line()))
        .text("Event time", late -> times.instant(late.eventTime()))
        .text("Window", late -> times.window(late.start(), late.end()))
        .figure("Needed lag", late -> Durations.format(late.neededLagMs()))
        .when(
            document.policy().onLate() == OnLate.BACKFILL,
            table -> table.text("Backfilled", late -> late.backfilled() ? "yes" : "no"))
        .build();
  }

  private Table open(Times times) {
    return Table.of(document.open())
        .text("Window", open -> times.window(open.start(), open.end()))
        .when(has(Role.KEY), table -> table.text("Key", OpenWindow::key))
        .count("Count", OpenWindow::count)
        .when(has(Role.VALUE), table -> table.figure("Sum", open -> sum(open.sum())))
        .build();
  }

  private boolean has(Role role) {
    return document().tape().layout().has(role);
  }

  private static String sum(@Nullable BigDecimal sum) {
    return sum == null ? Table.NO_DATA : sum.toPlainString();
  }
}
