package io.slackwater.analysis.backlog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.slackwater.analysis.TapeVerdict;
import io.slackwater.decode.EventDetail;
import io.slackwater.event.EventCodec;
import io.slackwater.finding.Cure;
import io.slackwater.finding.Finding;
import io.slackwater.message.Paragraphs;
import io.slackwater.policy.Clock;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Policy;
import io.slackwater.policy.PolicySettings;
import io.slackwater.policy.Share;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Fates;
import io.slackwater.replay.Observer;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.TapeDriver;
import io.slackwater.replay.TapeSummary;
import io.slackwater.rows.Exposure;
import io.slackwater.scenario.NamedPolicy;
import io.slackwater.tape.StoredSize;
import io.slackwater.tape.Tape;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.tape.backlog.Fetching;
import io.slackwater.tape.fetch.FetchOrder;
import io.slackwater.tape.fetch.StoredTopic;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replays a plain tape as a backlog. The tape is stored by partition when that is first needed. */
public final class TapeBacklog implements AutoCloseable {
  private static final int MOST_PANES = 400_000;
  private static final int LEAST_PANES = 2_000;

  private final Tape tape;
  private final Experiment experiment;
  private final Request request;
  private final TapeDriver live;
  private final EventCodec codec = new EventCodec(1 << 14);
  private @Nullable StoredTopic topic;
  private @Nullable StoredSize size;

  /**
   * What a command was told of a backlog.
   *
   * @param isAsked whether the user asked for it, so that even a short tape is tried
   * @param consumer the job's Kafka properties
   * @param target the share below which a loss is a warning
   */
  public record Request(
      CatchUp catchUp, boolean isAsked, Map<String, String> consumer, Share target) {}

  /** One policy on the backlog. */
  public record Behind(NamedPolicy named, Outcome outcome, CatchUpCost cost) {}

  /** The experiment gives the windows, the readers and the snapshot. */
  public TapeBacklog(Tape tape, Experiment experiment, Request request) {
    this.tape = tape;
    this.experiment = experiment;
    this.request = request;
    this.live = new TapeDriver(tape, experiment);
    if (request.isAsked()
        && !experiment.policies().stream().map(NamedPolicy::policy).allMatch(this::isFlinks)) {
      throw Paragraphs.refusal(
          "--catch-up follows Flink's Kafka source, on the event clock. Kafka Streams and the other clocks take their order from the records, so leave it out.");
    }
    tape.expectSeveralPasses();
  }

  /** Each policy of {@code tried}, beside its live outcome. {@code counter} gives the totals. */
  public List<Behind> compare(
      Engine counter, Engine analyst, Experiment tried, List<Outcome> liveOutcomes) {
    return compare(counter, analyst, tried, liveOutcomes, request.catchUp());
  }

  private List<Behind> compare(
      Engine counter,
      Engine analyst,
      Experiment tried,
      List<Outcome> liveOutcomes,
      CatchUp catchUp) {
    store();
    int mostPanes = Math.max(LEAST_PANES, MOST_PANES / tried.policies().size());
    BiFunction<TapeDriver, Policy, CompletableFuture<CatchUpCost.Held>> weigh =
        (driver, policy) ->
            analyst
                .tracer(driver, whole(tried).withPolicies(List.of(policy)))
                .traceWithOthers(
                    layout -> new HeldWindows(policy, live.summary().eventsPlayed(), mostPanes))
                .thenApply(done -> done.trace().held());
    var heldLive =
        tried.policies().stream().map(named -> weigh.apply(live, named.policy())).toList();
    heldLive.forEach(live::await);
    var found = new TreeMap<Integer, Behind>();
    IntStream.range(0, tried.policies().size())
        .boxed()
        .collect(
            groupingBy(i -> fetching(live.summary(), tried.policies().get(i).policy(), catchUp)))
        .forEach(
            (fetching, places) -> {
              BacklogTape backlog = read(fetching);
              var driver = new TapeDriver(backlog, experiment.freshness());
              List<NamedPolicy> own =
                  places.stream().map(tried.policies()::get).map(TapeBacklog::ticking).toList();
              var held = own.stream().map(named -> weigh.apply(driver, named.policy())).toList();
              List<Outcome> outcomes =
                  driver.await(counter.compare(driver, whole(tried.withNamedPolicies(own))));
              for (int i = 0; i < own.size(); i++) {
                Fates totals = outcomes.get(i).totals();
                found.put(
                    places.get(i),
                    new Behind(
                        tried.policies().get(places.get(i)),
                        outcomes.get(i),
                        CatchUpCost.of(
                            CatchUpCost.Unit.EVENTS,
                            totals.received(),
                            liveOutcomes.get(places.get(i)).totals().lost(),
                            totals.lost(),
                            heldLive.get(places.get(i)).join(),
                            driver.await(held.get(i)),
                            backlog.course())));
              }
            });
    return List.copyOf(found.values());
  }

  /** What a backlog does to one policy, if it is exposed and the tape is long enough to show it. */
  public Optional<Finding> examine(Engine engine, TapeSummary summary, Policy policy) {
    return isWorthTrying(summary, policy)
        ? finding(
            engine, policy, tryOut(engine, policy, outcome(engine, policy), request.catchUp()))
        : Optional.empty();
  }

  /** The finding of a policy that has been tried, with its cure. */
  public Optional<Finding> finding(Engine engine, Policy policy, Behind behind) {
    Exposure exposure = exposure(live.summary(), policy);
    return CatchUpLoss.of(
        behind.cost(),
        List.of(exposure),
        request.target(),
        () -> {
          Policy safe = safe(policy);
          Outcome now = outcome(engine, safe);
          Behind cured = tryOut(engine, safe, now, request.catchUp());
          String setting =
              Stream.concat(
                      Stream.of(PolicySettings.WATERMARK_SCOPE.flag() + " partition")
                          .filter(it -> exposure.afterSource()),
                      Stream.ofNullable(exposure.safeIdleTimeout())
                          .map(
                              it ->
                                  PolicySettings.IDLE_TIMEOUT.flag() + " " + Durations.format(it)))
                  .collect(joining(" "));
          return Optional.of(
                  new CatchUpLoss.Tried(setting, cured.cost(), counts(behind), counts(cured)))
              .filter(it -> TapeVerdict.blocker(live.summary(), experiment, now).isEmpty());
        });
  }

  /** {@code summary} is the live tape's. */
  public Exposure exposure(TapeSummary summary, Policy policy) {
    Fetching fetching = fetching(summary, policy, request.catchUp());
    Duration timeout = policy.partitioning().idleTimeout();
    boolean idles =
        timeout != null
            && timeout.compareTo(fetching.safeIdleTimeout()) < 0
            && !fetching.knowsBacklog();
    return new Exposure(
        "",
        fetching.takesTurns() && policy.partitioning().scope() == Partitioning.Scope.STREAM,
        fetching.safeIdleTimeout(),
        idles,
        summary.partitions().stream().anyMatch(it -> it.events() > fetching.fetchRecords()));
  }

  /** Whether a backlog of this tape could show what the policy loses. */
  public boolean isWorthTrying(TapeSummary summary, Policy policy) {
    Partitioning partitioning = policy.partitioning();
    if (!isFlinks(policy)
        || (partitioning.idleTimeout() == null
            && partitioning.scope() == Partitioning.Scope.PARTITION)) {
      return false;
    }
    Exposure exposure = exposure(summary, policy);
    return exposure.isExposed() && (exposure.exceedsAFetch() || request.isAsked());
  }

  /** Tunes for a backlog too: the settings to give the policy, whatever its lag. */
  public Plan plan() {
    store();
    Policy policy = experiment.policy();
    Policy safe = safe(policy);
    Duration drift =
        CatchUpAdvice.driftFor(read(fetching(live.summary(), safe, request.catchUp())).course());
    return new Plan(
        safe.withPartitioning(safe.partitioning().withScope(Partitioning.Scope.PARTITION)), drift);
  }

  @Override
  public void close() {
    if (topic != null) {
      topic.close();
    }
  }

  /** The settings that make a backlog safe. */
  public final class Plan {
    public final Experiment safe;
    private final Duration maxDrift;

    private Plan(Policy policy, Duration maxDrift) {
      this.safe = experiment.withPolicies(List.of(policy));
      this.maxDrift = maxDrift;
    }

    /** What {@code search} finds on the backlog under them. */
    public long search(ToLongBiFunction<TapeDriver, Experiment> search) {
      return search.applyAsLong(
          new TapeDriver(
              read(
                  fetching(
                      live.summary(), safe.policy(), request.catchUp().withMaxDrift(maxDrift))),
              experiment.freshness()),
          safe.at(Instants.NONE).withNamedPolicies(List.of(ticking(safe.policies().get(0)))));
    }

    /** For the policy that was tuned on {@link #safe}. */
    public CatchUpAdvice advice(Engine engine, Policy tuned) {
      Policy given = tuned.withPartitioning(experiment.policy().partitioning());
      Outcome now = outcome(engine, tuned);
      return CatchUpAdvice.of(
          List.of(exposure(live.summary(), given)),
          maxDrift,
          tryOut(engine, given, outcome(engine, given), request.catchUp()).cost(),
          tryOut(engine, tuned, now, request.catchUp().withMaxDrift(null)).cost(),
          tryOut(engine, tuned, now, request.catchUp().withMaxDrift(maxDrift)).cost());
    }
  }

  private Policy safe(Policy policy) {
    Exposure exposure = exposure(live.summary(), policy);
    Partitioning safe =
        exposure.afterSource()
            ? policy.partitioning().withScope(Partitioning.Scope.PARTITION)
            : policy.partitioning();
    return policy.withPartitioning(
        exposure.safeIdleTimeout() == null
            ? safe
            : safe.withIdleTimeout(exposure.safeIdleTimeout()));
  }

  private Behind tryOut(Engine engine, Policy policy, Outcome now, CatchUp catchUp) {
    return compare(engine, engine, experiment.withPolicies(List.of(policy)), List.of(now), catchUp)
        .get(0);
  }

  private Outcome outcome(Engine engine, Policy policy) {
    return live.await(
            engine.compare(live, experiment.withPolicies(List.of(policy)).withTotalsOnly(true)))
        .get(0);
  }

  private boolean isFlinks(Policy policy) {
    return policy.clock() == Clock.EVENT && !experiment.rules().windowsEachPartitionApart();
  }

  private Fetching fetching(TapeSummary summary, Policy policy, CatchUp catchUp) {
    size = size == null ? tape.storedSize() : size;
    return Fetching.of(
        catchUp,
        experiment.hands(policy, summary.layout().partitions()),
        size,
        request.consumer(),
        policy.partitioning().interval(),
        policy.partitioning().scope() == Partitioning.Scope.PARTITION
            ? Fetching.Alignment.of(catchUp)
            : null,
        !experiment.readers().sparesHold());
  }

  private BacklogTape read(Fetching fetching) {
    return new BacklogTape(tape, live.summary(), new FetchOrder.Source(store(), fetching), codec);
  }

  private StoredTopic store() {
    if (topic == null) {
      // A first pass may start again, and so gets no file to write.
      live.await(
          live.observe(
              EventDetail.TIMES, layout -> Observer.ofBatches(false, events -> {}, () -> layout)));
      var stored = new StoredTopic();
      topic = stored;
      live.await(
          live.observe(
              EventDetail.ALL,
              layout ->
                  Observer.withFiltered(
                      event ->
                          stored.add(
                              event.partition(),
                              event.eventTimeMillis(),
                              out -> codec.write(event, out)),
                      () -> stored)));
    }
    return topic;
  }

  private static NamedPolicy ticking(NamedPolicy named) {
    return named.with(old -> old.withInterval(Fetching.replayedTick(old.interval())));
  }

  private static Experiment whole(Experiment tried) {
    return tried.at(Instants.NONE).withTotalsOnly(true);
  }

  private static Cure.Counts counts(Behind behind) {
    Fates totals = behind.outcome().totals();
    return new Cure.Counts(totals.lost(), totals.late(), totals.pending(), null);
  }
}
