package io.slackwater.analysis.explain;

import static java.util.stream.Collectors.joining;

import io.slackwater.event.Event;
import io.slackwater.ledger.Kind;
import io.slackwater.message.Words;
import io.slackwater.policy.OnLate;
import io.slackwater.policy.Policy;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Publication;
import io.slackwater.replay.Trace;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** One event's story in plain sentences, from what it met on arrival. It reads no tape. */
public final class Story {
  private static final int MOST_PUBLICATIONS = 3;

  private final Experiment experiment;
  private final Policy policy;
  private final Trace.Step step;
  private final Event event;
  private final Wording words;

  /** The window that closes first, and so the one in which the event fared worst. */
  private final Trace.Placement earliest;

  private Story(Experiment experiment, Trace.Step step) {
    this.experiment = experiment;
    this.policy = experiment.policy();
    this.step = step;
    this.event = step.event();
    this.words = new Wording(Instant.ofEpochMilli(event.eventTimeMillis()));
    this.earliest = step.placements().get(0);
  }

  /** The story under the experiment's first policy. */
  public static List<String> of(Experiment experiment, Trace.Step step) {
    return of(experiment, step, List.of());
  }

  /** The story, ending with the publications that the event set off. */
  public static List<String> of(Experiment experiment, Trace.Step step, List<Publication> caused) {
    var story = new Story(experiment, step);
    var sentences = new ArrayList<>(List.of(story.happening(), story.windows(), story.watermark()));
    sentences.addAll(story.fate());
    sentences.add(story.neededLag());
    caused.stream().limit(MOST_PUBLICATIONS).map(story::publication).forEach(sentences::add);
    if (caused.size() > MOST_PUBLICATIONS) {
      sentences.add(
          "It set off " + Words.count(caused.size() - MOST_PUBLICATIONS, "more revision") + ".");
    }
    return List.copyOf(sentences);
  }

  private String happening() {
    String happened =
        StringUtils.capitalize(Wording.event(event))
            + (event.source().isEmpty() ? "" : " from " + Wording.name(event.source()))
            + (event.retraction() ? " takes back what happened at " : " happened at ")
            + Instants.readable(Instant.ofEpochMilli(event.eventTimeMillis()));
    String partition =
        event.partition().isEmpty() ? "" : " on partition " + Wording.name(event.partition());
    if (event.arrivalTimeMillis() == Instants.NONE) {
      return happened + partition + "; the tape does not say when it arrived.";
    }
    long delay = event.arrivalTimeMillis() - event.eventTimeMillis();
    return "%s and arrived%s at %s, %s %s."
        .formatted(
            happened,
            partition,
            words.time(event.arrivalTimeMillis()),
            Durations.format(Math.abs(delay)),
            delay < 0 ? "before its own timestamp" : "later");
  }

  private String windows() {
    String key = event.key().isEmpty() ? "" : " of key " + Wording.name(event.key());
    if (experiment.windows().merges()) {
      return earliest.fate() == Trace.Fate.LATE
          ? "It could join no session%s, and its own would have been %s."
              .formatted(key, words.window(earliest))
          : "It ended up in the session %s%s.".formatted(words.window(earliest), key);
    }
    List<Trace.Placement> all = step.placements();
    return all.size() == 1
        ? "It belongs to the window %s%s.".formatted(words.window(earliest), key)
        : "It belongs to %s%s, from %s to %s."
            .formatted(
                Words.count(all.size(), "window"),
                key,
                words.window(earliest),
                words.window(all.get(all.size() - 1)));
  }

  private String watermark() {
    Instant watermark = step.watermark();
    if (watermark == null) {
      return "There was no watermark yet, so no window had closed.";
    }
    String met =
        "It met %s watermark %s, which is %s behind "
            .formatted(
                step.task().isEmpty() ? "the" : "its partition's",
                words.time(watermark),
                Durations.format(step.lagMillis()));
    String frontier = words.time(step.frontierMillis());
    Event mover = step.mover();
    if (mover == null) {
      return met + frontier + ".";
    }
    if (policy.auto() != null) {
      return met
          + "%s. The lag tunes itself, and %s had moved it there."
              .formatted(frontier, Wording.placed(mover));
    }
    boolean itself = mover.position() == event.position();
    return met
        + switch (policy.clock()) {
          case EVENT -> "%s, the event time of %s.".formatted(frontier, Wording.placed(mover));
          case ARRIVAL ->
              itself
                  ? "its own arrival."
                  : "%s, the arrival of %s.".formatted(frontier, Wording.placed(mover));
          case RECORDED ->
              "%s, the watermark recorded on %s."
                  .formatted(frontier, itself ? "the event itself" : Wording.placed(mover));
        };
  }

  private List<String> fate() {
    String verdict = step.placements().size() == 1 ? fateInOneWindow() : fateInSeveralWindows();
    long late = count(Trace.Fate.LATE);
    return late == 0 ? List.of(verdict) : List.of(verdict, aftermath(late));
  }

  private String fateInOneWindow() {
    String window = experiment.windows().merges() ? "session" : "window";
    String lateness = Durations.format(policy.allowedLateness());
    return switch (earliest.fate()) {
      case ACCEPTED -> "The %s was open, so it was accepted.".formatted(window);
      case CORRECTED ->
          "The %s had closed, but was within its %s of allowed lateness, so this was a correction."
              .formatted(window, lateness);
      case LATE ->
          "The %s had closed%s, so it was late."
              .formatted(
                  window,
                  policy.allowedLateness().isZero()
                      ? ""
                      : " and its " + lateness + " of allowed lateness had run out");
    };
  }

  private String fateInSeveralWindows() {
    long late = count(Trace.Fate.LATE);
    return "It was %s%s."
        .formatted(
            Arrays.stream(Trace.Fate.values())
                .filter(fate -> count(fate) > 0)
                .map(fate -> Words.of(fate) + " in " + Words.count(count(fate), "window"))
                .collect(joining(" and ")),
            late > 0 && late < step.placements().size()
                ? ", so it was partly late, a loss that Flink's own side output does not show"
                : "");
  }

  private String aftermath(long late) {
    long backfilled = step.placements().stream().filter(Trace.Placement::backfilled).count();
    if (backfilled > 0) {
      return step.placements().size() == 1
          ? "It was handed on, and backfilled into its window."
          : "It was backfilled into %s of the %s that it missed."
              .formatted(Words.number(backfilled), Words.count(late, "window"));
    }
    if (policy.onLate() == OnLate.BACKFILL) {
      return "It was handed on, but not backfilled: a window takes backfill for only "
          + Durations.format(policy.backfillFor())
          + ".";
    }
    if (late < step.placements().size()) {
      return "The windows that refused it do not count it.";
    }
    return policy.onLate() == OnLate.DROP || !experiment.rules().takesLateEvents()
        ? "It was dropped, and no result counts it."
        : "It went to the side output, and no result counts it.";
  }

  private String neededLag() {
    long needed = earliest.neededLagMillis();
    String where = step.placements().size() == 1 ? "" : " in every window";
    if (experiment.windows().merges() && earliest.fate() == Trace.Fate.ACCEPTED && needed > 0) {
      return "The lag of %s was enough for it.".formatted(Durations.format(step.lagMillis()));
    }
    if (needed == 0) {
      return "Any lag would have accepted it" + where + ".";
    }
    return "A %slag of %s or more %s it%s%s."
        .formatted(
            policy.auto() == null ? "" : "fixed ",
            Durations.format(needed),
            earliest.fate() == Trace.Fate.ACCEPTED ? "accepts" : "would have accepted",
            where,
            experiment.windows().merges() ? "; a merge might let it in with less" : "");
  }

  private String publication(Publication result) {
    String window = words.window(result.start(), result.end());
    return result.kind() == Kind.SUPERSEDED
        ? "It merged the session %s into a longer one, which withdrew that result."
            .formatted(window)
        : "It set off revision %d of %s, with %s."
            .formatted(result.revision(), window, Wording.totals(result.count(), result.sum()));
  }

  private long count(Trace.Fate fate) {
    return step.placements().stream().filter(each -> each.fate() == fate).count();
  }
}
