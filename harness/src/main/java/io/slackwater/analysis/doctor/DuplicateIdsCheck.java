package io.slackwater.analysis.doctor;

import io.slackwater.analysis.SeenIds;
import io.slackwater.event.Role;
import io.slackwater.message.Words;
import io.slackwater.replay.Trace;
import io.slackwater.time.Instants;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Ids that come more than once. Windows count every copy.
 *
 * <p>It explains no event, so it has a trace of its own, which can run on another core.
 */
final class DuplicateIdsCheck implements Trace {
  private static final int BATCH = 256;
  private static final int OFTEN_IF_ONE_IN = 10;

  private final DelayProfile profile;
  private final SeenIds ids;
  private final FaultTally repeats = new FaultTally();
  private final List<Step> waiting = new ArrayList<>();
  private long restamped;
  private long counted;

  DuplicateIdsCheck(DelayProfile profile) {
    this.profile = profile;
    this.ids = profile.ids().memory(profile.tape());
  }

  @Override
  public void met(Step step) {
    if (!step.placements().isEmpty() && waiting.add(step) && waiting.size() == BATCH) {
      noteWaiting();
    }
  }

  private void noteWaiting() {
    long[] before = ids.note(waiting.stream().map(Step::event).toList());
    for (int i = 0; i < before.length; i++) {
      if (before[i] != Instants.NONE) {
        Step step = waiting.get(i);
        repeats.addEvent(new ObservedEvent(step, step.nowMillis(), 0));
        restamped += before[i] == step.event().eventTimeMillis() ? 0 : 1;
        counted +=
            step.placements().stream()
                    .anyMatch(each -> each.fate() != Fate.LATE || each.backfilled())
                ? 1
                : 0;
      }
    }
    waiting.clear();
  }

  // A customer's or a row's id comes again and again, each time with a new event time.
  private boolean namesAThing() {
    return profile.provenance().guessed().contains(Role.ID)
        && 2 * restamped > repeats.events
        && OFTEN_IF_ONE_IN * repeats.events > profile.tape().events();
  }

  Optional<DraftFinding> conclude() {
    noteWaiting();
    if (repeats.events == 0 || namesAThing()) {
      return Optional.empty();
    }
    var evidence = new ArrayList<String>();
    evidence.add("The first repeat is on " + Phrases.line(repeats.first().event()) + ".");
    evidence.add(
        "%s kept the event time, and %s changed it."
            .formatted(Words.number(repeats.events - restamped), Words.number(restamped)));
    if (ids.forgotSome()) {
      evidence.add(
          "Repeats over %s ids apart may have been missed.".formatted(Words.number(SeenIds.REACH)));
    }
    return Optional.of(
        new DraftFinding(
            "duplicate-ids",
            Finding.Severity.WARNING,
            "%s an id that had come before%s."
                .formatted(
                    Words.count(repeats.events, "event")
                        + (repeats.events == 1 ? " repeats" : " repeat"),
                    Phrases.from(profile, repeats.feeds())),
            "Remove repeats before the window, or make the producer idempotent. If the field names a thing and not an event, give another with --id, or --id none.",
            repeats.feeds(),
            evidence,
            new Cost(
                counted == 0
                    ? "Every repeat was late, so none is counted again; a longer wait would count them."
                    : Phrases.eventsAre(counted) + " counted again.",
                counted,
                null),
            List.of()));
  }
}
