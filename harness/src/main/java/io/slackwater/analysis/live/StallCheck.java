package io.slackwater.analysis.live;

import static java.util.Comparator.comparingLong;

import io.slackwater.finding.Cost;
import io.slackwater.finding.Finding;
import io.slackwater.finding.Finding.Severity;
import io.slackwater.finding.Verdict;
import io.slackwater.live.Sample;
import io.slackwater.live.Sample.Partition;
import io.slackwater.message.Words;
import io.slackwater.time.Instants;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why a watermark stands still, from what the tasks that hold it have read. */
final class StallCheck {
  private static final long MINUTE_MILLIS = 60_000;

  /** Few idle timeouts are longer, and few streams pause for as long. */
  private static final long LONG_MILLIS = 5 * MINUTE_MILLIS;

  /** A silence is no chance if the others sent this many records each meanwhile. */
  private static final int MANY_RECORDS = 10;

  private final JobHistory job;
  private final Holdup holdup;
  private final VertexHistory origin;
  private final List<VertexHistory> sources;

  private StallCheck(JobHistory job, Holdup holdup) {
    this.job = job;
    this.holdup = holdup;
    this.origin = holdup.origin();
    this.sources = job.sources(origin);
  }

  /** A fault is found once, however many vertices it holds up. */
  static List<LiveFinding> of(JobHistory job) {
    var findings = new ArrayList<LiveFinding>();
    var seen = new HashSet<String>();
    for (VertexHistory waiting : job.waiting()) {
      List<StallCheck> checks =
          waiting.isStill()
              ? Holdup.of(job, waiting).stream().map(it -> new StallCheck(job, it)).toList()
              : List.of();
      // Before the first watermark, an idle task looks like one that holds it. So it is blamed only
      // if nothing else would explain the wait.
      boolean isExplained = checks.stream().anyMatch(it -> it.lacksWatermarks() || it.isBehind());
      for (StallCheck check : checks) {
        if (check.lacksWatermarks()) {
          if (job.surelyWaits(waiting) && seen.add(check.origin.vertex().id())) {
            findings.add(check.noWatermarks());
          }
        } else if (!isExplained && seen.add(check.origin.vertex().id())) {
          check.cause().ifPresent(findings::add);
        }
      }
    }
    return findings;
  }

  private boolean isBehind() {
    return holdup.tasks().stream().anyMatch(TaskHistory::isBehind)
        || (!origin.isSource() && sources.stream().anyMatch(VertexHistory::isBehind));
  }

  /** Whether some task has read all that a watermark needs, and none has come of it. */
  private boolean lacksWatermarks() {
    return !JobHistory.makesWatermarks(origin)
        && origin.tasks().stream()
            .filter(task -> task.hasEverRead() && (task.records() > 0 || !task.isBehind()))
            .anyMatch(
                task ->
                    task.partitions().stream()
                        .allMatch(it -> it.offset() >= 0 || it.watermark() != null));
  }

  private Optional<LiveFinding> cause() {
    boolean hasRead = origin.tasks().stream().anyMatch(TaskHistory::hasEverRead);
    boolean hasPartitions = origin.tasks().stream().anyMatch(task -> task.assigned() > 0);
    List<TaskHistory> spare =
        holdup.tasks().stream().filter(it -> it.assigned() == 0 && !it.hasEverRead()).toList();
    if (hasRead
        && !spare.isEmpty()
        && !holdup.hasWatermark()
        && origin.vertex().status() == Sample.Status.RUNNING) {
      return Optional.of(spareReaders(spare, hasPartitions));
    }
    // A partition that never spoke holds back what the others sent, even if they have stopped.
    if (origin.isQuiet() && (holdup.hasWatermark() || !hasRead)) {
      return quietInput();
    }
    List<Partition> silent = silentPartitions();
    if (!silent.isEmpty()) {
      return Optional.of(silentPartitions(silent));
    }
    if (holdup.tasks().stream().allMatch(task -> task.records() == 0)) {
      return Optional.of(silentTasks());
    }
    return stoppedClock();
  }

  private LiveFinding noWatermarks() {
    return finding(
        Verdict.NO_WATERMARKS,
        Severity.ERROR,
        "records come from %s, but no watermarks do".formatted(Phrases.names(sources)),
        Remedies.WATERMARKS,
        Phrases.culprits(sources),
        List.of(
            "%s has read %s, and has never emitted a watermark."
                .formatted(origin.shownName(), Words.count(recordsEver(origin), "record"))),
        Remedies.onJob(job, holdup.waiting()));
  }

  private LiveFinding spareReaders(List<TaskHistory> spare, boolean hasPartitions) {
    int readers = origin.vertex().parallelism();
    String lack = hasPartitions ? "no partition" : "nothing to read";
    return silence(
        Verdict.SPARE_READER,
        "%s of the %s readers of %s %s %s"
            .formatted(
                Words.number(spare.size()),
                Words.number(readers),
                origin.shownName(),
                spare.size() == 1 ? "has" : "have",
                lack),
        hasPartitions
            ? Double.POSITIVE_INFINITY
            : expectedRecords(List.of(origin), readers - spare.size()),
        "Read with at most %s, or set an idle timeout. "
            .formatted(Words.count(readers - spare.size(), "task")),
        Phrases.culprits(sources),
        List.of(
            "Flink shows %s and no record for %s."
                .formatted(
                    hasPartitions ? "no offset" : "no watermark", Phrases.tasks(spare, origin))),
        onTape("--lag 5s --readers %d --idle-timeout 1m".formatted(readers)));
  }

  /** Empty if the other inputs are quiet too, which is no stall. */
  private Optional<LiveFinding> quietInput() {
    List<VertexHistory> others =
        job.sources(holdup.waiting()).stream()
            .filter(source -> !source.isQuiet() && !sources.contains(source))
            .toList();
    if (others.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        silence(
            Verdict.STALLED_INPUT,
            "its input %s is quiet".formatted(Phrases.names(sources)),
            expectedRecords(others, others.size()),
            "",
            Phrases.culprits(sources),
            List.of(
                "In %s no record came from there, and %s came from %s."
                    .formatted(
                        job.watched(),
                        Words.number(others.stream().mapToLong(VertexHistory::records).sum()),
                        Phrases.names(others))),
            Remedies.onJob(job, holdup.waiting())));
  }

  /**
   * Those that hold the watermark, and then those that are silent too and far enough behind to hold
   * it next. A partition that Flink has passed is idle.
   */
  private List<Partition> silentPartitions() {
    long held = holdup.watermark();
    if (holdup.tasks().stream()
        .flatMap(it -> it.silentPartitions().stream())
        .noneMatch(this::mayHold)) {
      return List.of();
    }
    long behind = leadingWatermark() - (holdup.hasWatermark() ? gapMillis() / 2 : 0);
    return origin.tasks().stream()
        .filter(task -> task.isStill() && task.watermark() >= held && !task.isBehind())
        .sorted(comparingLong(TaskHistory::watermark))
        .flatMap(
            task ->
                task.silentPartitions().stream()
                    .filter(
                        it -> {
                          long own = ownWatermark(it).orElse(task.watermark());
                          return (own == held && mayHold(it))
                              || (holdup.hasWatermark() && own > held && own < behind);
                        })
                    .sorted(comparingLong(Partition::number)))
        .toList();
  }

  private boolean mayHold(Partition partition) {
    return ownWatermark(partition)
        .map(own -> own == holdup.watermark())
        .orElse(holdup.hasWatermark() == (partition.offset() >= 0));
  }

  /** Empty before Flink 2.1, and where watermarks are assigned after the source. */
  private Optional<Long> ownWatermark(Partition partition) {
    return Optional.ofNullable(partition.watermark())
        .filter(own -> own != Sample.NO_WATERMARK || partition.offset() < 0);
  }

  private LiveFinding silentPartitions(List<Partition> silent) {
    Partition first = silent.get(0);
    String named = Phrases.partitions(List.of(first));
    int all = origin.tasks().stream().mapToInt(TaskHistory::assigned).sum();
    var evidence = new ArrayList<String>();
    evidence.add(
        first.offset() < 0
            ? "No record has come from %s since the job started, and %s came from the others."
                .formatted(named, Words.number(recordsEver(origin)))
            : "In %s, %s stayed at offset %s, and %s came from the others."
                .formatted(
                    job.watched(),
                    named,
                    Words.number(first.offset()),
                    Words.count(origin.records(), "record")));
    if (first.watermark() == null) {
      evidence.add(
          "The partition is inferred from offsets, since Flink shows a partition's own watermark only from 2.1."
              + (JobHistory.makesWatermarks(origin)
                  ? ""
                  : " A source that makes no watermarks would look the same."));
    } else if (holdup.hasWatermark() && first.watermark() == holdup.watermark()) {
      evidence.add("That watermark is the partition's own.");
    }
    return silence(
        Verdict.STALLED_PARTITION,
        Phrases.partitions(silent) + (silent.size() == 1 ? " is silent" : " are silent"),
        expectedRecords(List.of(origin), all - silent.size()),
        "",
        silent.stream().map(Partition::name).toList(),
        evidence,
        onTape(
            "--lag 5s%s --idle-timeout 1m"
                .formatted(origin.topics().size() == 1 ? " --partition-count " + all : "")));
  }

  private LiveFinding silentTasks() {
    String named = Phrases.tasks(holdup.tasks(), origin);
    return silence(
        Verdict.STALLED_PARTITION,
        "no records reach " + named,
        expectedRecords(List.of(origin), origin.tasks().size() - holdup.tasks().size()),
        "",
        List.of(named),
        List.of(
            "In %s its other tasks read %s. It shows no Kafka offsets, so the partition cannot be named."
                .formatted(job.watched(), Words.count(origin.records(), "record"))),
        onTape("--lag 5s --idle-timeout 1m"));
  }

  /** Times that are cut to the minute stand still for a while too, so a short stop is no fault. */
  private Optional<LiveFinding> stoppedClock() {
    if (!holdup.hasWatermark() || gapMillis() < LONG_MILLIS) {
      return Optional.empty();
    }
    return Optional.of(
        finding(
            Verdict.NOTHING_PUBLISHED,
            Severity.WARNING,
            "records reach %s, but their event times do not rise"
                .formatted(Phrases.tasks(holdup.tasks(), origin)),
            "Check what the producer stamps them with. "
                + Remedies.inBoth(
                    "check the column that the WATERMARK is for", "check the timestamp assigner"),
            Phrases.culprits(sources),
            List.of(
                "In %s it read %s. Times that are cut to the hour or the day would look the same."
                    .formatted(job.watched(), Words.count(origin.records(), "record"))),
            onTape("--lag 5s")));
  }

  /** A finding of something that sends nothing, and that an idle timeout would leave out. */
  private LiveFinding silence(
      String code,
      String cause,
      double expectedRecords,
      String otherCure,
      List<String> culprits,
      List<String> seen,
      List<String> commands) {
    var evidence = new ArrayList<>(seen);
    Optional<Duration> timeout = origin.idleTimeout();
    boolean hasTimeout = timeout.filter(it -> !it.isZero()).isPresent();
    boolean isSlow = expectedRecords < MANY_RECORDS;
    boolean isShort = holdup.hasWatermark() && gapMillis() < MINUTE_MILLIS;
    if (isSlow) {
      evidence.add("Few records come at all, so this may be only a slow stream.");
    } else if (Double.isFinite(expectedRecords)) {
      evidence.add(
          "A slow stream, with over %s between records, would look the same."
              .formatted(Phrases.span(stillMillis())));
    }
    if (timeout.isEmpty()) {
      evidence.add(
          "Flink does not show this source's idle timeout, so one of over %s would look the same too."
              .formatted(Phrases.span(stillMillis())));
    }
    String idleness =
        hasTimeout
            ? "its idle timeout of %s has not let it go yet"
                .formatted(Phrases.span(timeout.get().toMillis()))
            : timeout.isPresent() || stillMillis() >= LONG_MILLIS
                ? "there is no idle timeout"
                : "no idle timeout has let it go";
    boolean willPass =
        hasTimeout && timeout.get().toMillis() + job.span().toMillis() > stillMillis();
    return finding(
        code,
        isSlow || willPass ? Severity.INFO : isShort ? Severity.WARNING : Severity.ERROR,
        cause + (isSlow ? ", or only slow" : ", and " + idleness),
        otherCure + Remedies.IDLENESS,
        culprits,
        evidence,
        commands);
  }

  private LiveFinding finding(
      String code,
      Severity severity,
      String cause,
      String advice,
      List<String> culprits,
      List<String> seen,
      List<String> commands) {
    VertexHistory waiting = holdup.waiting();
    String still = Phrases.span(stillMillis());
    boolean isSure = job.surelyWaits(waiting);
    // An interval join publishes its matches at once, and only keeps their records for ever.
    boolean stopsAll =
        isSure
            && job.waiting().stream().allMatch(VertexHistory::isStill)
            && !waiting.vertex().description().matches("(?s).*Interval ?Join.*");
    var evidence = new ArrayList<String>();
    evidence.add(
        (holdup.hasWatermark()
            ? "The watermark of %s stayed at %s, held by %s."
                .formatted(
                    waiting.shownName(),
                    Phrases.time(waiting.watermark()),
                    Phrases.tasks(holdup.tasks(), origin))
            : "%s has no watermark, since none has come from %s."
                .formatted(waiting.shownName(), Phrases.tasks(holdup.tasks(), origin))));
    evidence.addAll(seen);
    if (!isSure) {
      evidence.add(
          "This matters only if %s sets event-time timers, which Flink does not show."
              .formatted(waiting.shownName()));
    }
    return new LiveFinding(
        new Finding(
            code,
            severity == Severity.ERROR && !isSure ? Severity.WARNING : severity,
            stopsAll
                ? "%s has published nothing for %s: %s.".formatted(job.name(), still, cause)
                : "In %s, event time has stood still at %s for %s: %s."
                    .formatted(job.name(), waiting.shownName(), still, cause),
            advice,
            culprits,
            evidence,
            new Cost(
                "What waits for the watermark is held back, for about %s so far, and its state grows."
                    .formatted(still),
                job.sources(waiting).stream().mapToLong(VertexHistory::records).sum(),
                stillMillis()),
            null),
        commands);
  }

  /** What each of so many senders, which did send, has sent since the watermark stopped. */
  private double expectedRecords(List<VertexHistory> senders, int count) {
    if (senders.stream().anyMatch(VertexHistory::isBehind)) {
      return MANY_RECORDS;
    }
    // A record or two in a short watch say nothing of a rate.
    double rate =
        (senders.stream().mapToLong(VertexHistory::records).sum() - 2.0) / job.span().toMillis();
    double sent =
        holdup.hasWatermark()
            ? rate * gapMillis()
            : senders.stream().mapToLong(StallCheck::recordsEver).sum();
    return sent / Math.max(1, count);
  }

  /** How far the watermark is behind where it would be. */
  private long gapMillis() {
    long ageMillis = job.nowMillis() - Math.max(Instants.EARLIEST, holdup.watermark());
    long leadMillis = leadingWatermark() - Math.max(Instants.EARLIEST, holdup.watermark());
    // The clock is no guide to a job with a long lag, or with the times of another day or zone.
    boolean isLive = leadMillis <= 0 || Math.abs(ageMillis - leadMillis) < MINUTE_MILLIS;
    return Math.max(job.span().toMillis(), isLive ? ageMillis : leadMillis);
  }

  /** For about how long it has stood still, which Flink does not keep. */
  private long stillMillis() {
    long uptime = Math.max(job.span().toMillis(), origin.vertex().uptime().toMillis());
    return holdup.hasWatermark() ? Math.min(uptime, gapMillis()) : uptime;
  }

  private long leadingWatermark() {
    return job.origins(holdup.waiting()).stream()
        .flatMap(
            it ->
                Stream.concat(
                    it.tasks().stream().map(TaskHistory::watermark),
                    it.partitions().map(Partition::watermark).filter(Objects::nonNull)))
        .filter(watermark -> watermark <= job.nowMillis() + FutureCheck.ANY_ZONE_MILLIS)
        .reduce(Instants.EARLIEST, Math::max);
  }

  private List<String> onTape(String flags) {
    return Remedies.onTape(job, origin, holdup.waiting(), flags);
  }

  private static long recordsEver(VertexHistory vertex) {
    return vertex.tasks().stream()
        .mapToLong(it -> Math.max(it.records(), it.last().records()))
        .sum();
  }
}
