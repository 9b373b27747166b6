package io.slackwater.replay;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.Event;
import io.slackwater.ledger.Kind;
import io.slackwater.policy.Policy;
import io.slackwater.tape.Layout;
import io.slackwater.window.Cause;
import io.slackwater.window.Totals;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a trace of fixed windows into publications and late events. */
public final class TraceLedger implements Trace {
  private final FateCount fates = new FateCount();
  private final Layout layout;
  private final Function<Event, String> keyOf;
  private final long revisableMillis;
  private final Consumer<Publication> results;
  private final Consumer<LateEvent> late;
  private final Map<String, Accounts> tasks = new TreeMap<>();

  /** A task's accounts, by window end and then key. */
  private record Accounts(
      NavigableMap<Long, Map<String, Account>> open,
      NavigableMap<Long, Map<String, Account>> closed) {}

  private static final class Account {
    final String key;
    final Instant start;
    final Instant end;
    Totals totals = Totals.NONE;
    Publication.@Nullable Earlier published;

    Account(String key, Placement window) {
      this.key = key;
      this.start = Instant.ofEpochMilli(window.startMillis());
      this.end = Instant.ofEpochMilli(window.endMillis());
    }
  }

  public TraceLedger(
      Policy policy,
      Layout layout,
      Function<Event, String> keyOf,
      Consumer<Publication> results,
      Consumer<LateEvent> late) {
    this.layout = layout;
    this.keyOf = keyOf;
    this.revisableMillis = policy.revisableFor().toMillis();
    this.results = results;
    this.late = late;
  }

  @Override
  public void met(Step step) {
    fates.met(step);
    Event event = step.event();
    for (Placement placement : step.placements()) {
      if (placement.fate() == Fate.ACCEPTED) {
        enter(event, placement, accountsOf(step.task()).open());
        continue;
      }
      Instant watermark = requireNonNull(step.watermark());
      if (placement.revises()) {
        Account account = enter(event, placement, accountsOf(step.task()).closed());
        publish(
            account,
            placement.backfilled() ? Kind.BACKFILLED : Kind.CORRECTED,
            watermark,
            Cause.of(event));
      }
      if (placement.fate() == Fate.LATE) {
        late.accept(
            LateEvent.of(
                event,
                placement.startMillis(),
                placement.endMillis(),
                watermark,
                placement.neededLagMillis(),
                placement.backfilled(),
                step.isPartlyLate()));
      }
    }
  }

  @Override
  public void rose(Rise rise) {
    fates.rose(rise);
    Accounts own = accountsOf(rise.task());
    while (!own.open().isEmpty() && own.open().firstKey() <= rise.closedThroughMillis()) {
      var window = requireNonNull(own.open().pollFirstEntry());
      new TreeMap<>(window.getValue())
          .values()
          .forEach(account -> publish(account, Kind.ON_TIME, rise.watermark(), null));
      own.closed().put(window.getKey(), window.getValue());
    }
    while (!own.closed().isEmpty()
        && own.closed().firstKey() + revisableMillis <= rise.closedThroughMillis()) {
      own.closed().pollFirstEntry();
    }
  }

  public Fates totals() {
    return fates.totals();
  }

  public List<OpenWindow> open() {
    return tasks.values().stream()
        .flatMap(own -> own.open().values().stream())
        .flatMap(window -> window.values().stream())
        .map(
            account ->
                new OpenWindow(
                    account.key,
                    account.start,
                    account.end,
                    account.totals.count(),
                    Playback.sumOf(account.totals, layout)))
        .sorted(OpenWindow.BY_END_THEN_KEY)
        .toList();
  }

  private Accounts accountsOf(String task) {
    return tasks.computeIfAbsent(task, unused -> new Accounts(new TreeMap<>(), new TreeMap<>()));
  }

  private Account enter(Event event, Placement window, Map<Long, Map<String, Account>> accounts) {
    Account account =
        accounts
            .computeIfAbsent(window.endMillis(), end -> new HashMap<>())
            .computeIfAbsent(keyOf.apply(event), key -> new Account(key, window));
    account.totals = account.totals.plus(event);
    return account;
  }

  private void publish(Account account, Kind kind, Instant watermark, @Nullable Cause cause) {
    Publication.Earlier previous = account.published;
    long revision = previous == null ? 1 : previous.revision() + 1;
    long count = account.totals.count();
    account.published = new Publication.Earlier(account.start, account.end, revision, count);
    results.accept(
        new Publication(
            account.key,
            account.start,
            account.end,
            count,
            Playback.sumOf(account.totals, layout),
            revision,
            kind,
            watermark,
            previous == null ? List.of() : List.of(previous),
            cause));
  }
}
