package io.slackwater.analysis.status;

import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.tuning.LagCurve;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Words;
import io.slackwater.policy.Share;
import io.slackwater.profile.LagProfile;
import io.slackwater.profile.LateSources;
import io.slackwater.time.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The profiles of one job with one kind of windows, and the verdict on them. */
final class ProfileHistory {
  private static final int MOST_PERIODS = 2500;
  private static final int MOST_SOURCES = 10;
  private static final int INTERVALS_UNTIL_SILENT = 3;
  private static final List<Share> USUAL_TARGETS =
      Stream.of("99%", "99.9%", "99.99%", "100%").map(Share::parse).toList();

  private final long periodMillis;
  private final ProfileSum all = new ProfileSum();
  private final Map<Long, ProfileSum> periods = new TreeMap<>();
  private final LateSources sources = new LateSources();
  private @Nullable LagProfile newest;
  private Instant newestAt = Instant.MIN;
  private boolean lagChanged;

  ProfileHistory(Duration period) {
    this.periodMillis = period.toMillis();
  }

  void add(LagProfile profile, Instant at) {
    all.add(profile);
    periods
        .computeIfAbsent(Math.floorDiv(at.toEpochMilli(), periodMillis), unused -> new ProfileSum())
        .add(profile);
    if (periods.size() > MOST_PERIODS) {
      throw new BadInputException(
          "That makes over %s periods. Give a longer --period, or a shorter --since."
              .formatted(Words.number(MOST_PERIODS)));
    }
    profile.sources().forEach(source -> sources.add(source.name(), source.late()));
    lagChanged |= newest != null && !Objects.equals(newest.lagMs(), profile.lagMs());
    if (!at.isBefore(newestAt)) {
      newest = profile;
      newestAt = at;
    }
  }

  Instant newestAt() {
    return newestAt;
  }

  @Nullable LagProfile newest() {
    return newest;
  }

  Status judge(Share target, Instant now, List<Status.StaleFeed> stale, List<String> warnings) {
    Long ageMillis =
        newest == null ? null : Math.max(0, Duration.between(newestAt, now).toMillis());
    boolean silent =
        newest == null
            || newestAt.plusMillis(INTERVALS_UNTIL_SILENT * newest.intervalMs()).isBefore(now);
    Optional<LagCurve> curve = all.curve();
    Long leastMillis = curve.map(it -> it.leastLagFor(target)).orElse(null);
    return new Status(
        "slackwater.status/1",
        conclusion(target, leastMillis, silent, ageMillis),
        newest == null ? null : newest.job(),
        newest == null ? null : newest.rules().windows().description(),
        newest == null ? null : newest.lagMs(),
        target,
        all.meets(target),
        silent,
        newest == null ? null : newestAt,
        ageMillis,
        all.totals(),
        leastMillis == null ? null : new Status.Recommended(leastMillis),
        curve.map(it -> candidates(it, target)).orElse(List.of()),
        curve.map(it -> it.points(it.steps(), List.of())).orElse(List.of()),
        periods.entrySet().stream().map(it -> period(it.getKey(), it.getValue(), target)).toList(),
        sources.worst(MOST_SOURCES),
        stale,
        warnings);
  }

  private Status.Period period(long number, ProfileSum sum, Share target) {
    Instant start = Instant.ofEpochMilli(number * periodMillis);
    return new Status.Period(
        start,
        start.plusMillis(periodMillis),
        sum.totals(),
        sum.meets(target),
        sum.curve().map(curve -> curve.leastLagFor(target)).orElse(null));
  }

  private List<LagCurve.Point> candidates(LagCurve curve, Share target) {
    return Stream.concat(
            Stream.of(0L, newest == null ? null : newest.lagMs()),
            Stream.concat(Stream.of(target), USUAL_TARGETS.stream()).map(curve::leastLagFor))
        .filter(Objects::nonNull)
        .distinct()
        .sorted()
        .map(lag -> new LagCurve.Point(lag, curve.acceptedAt(lag)))
        .toList();
  }

  private Conclusion conclusion(
      Share target, @Nullable Long leastMillis, boolean silent, @Nullable Long ageMillis) {
    if (ageMillis == null) {
      return Conclusion.of(
          "The job has published no profile in this time.",
          "Is it running, and has it got this profile-topic? Its first shows after a checkpoint.");
    }
    var sentences = new ArrayList<String>();
    String age = "newest profile is " + Durations.roughly(ageMillis) + " old.";
    if (silent) {
      sentences.add("The job has gone silent: its " + age);
    }
    sentences.add(
        leastMillis == null ? "Its profiles hold no events." : verdict(target, leastMillis));
    if (leastMillis != null && all.totals().accepted() == all.totals().received()) {
      sentences.add(
          "A job that reads a backlog misses fewer events than it would live; --since leaves that time out.");
    }
    if (lagChanged) {
      sentences.add("The job's lag changed in this time, which does not affect the lag needed.");
    }
    if (!silent) {
      sentences.add("The " + age);
    }
    return new Conclusion(sentences.get(0), List.copyOf(sentences.subList(1, sentences.size())));
  }

  private String verdict(Share target, long leastMillis) {
    LagProfile.Counts totals = all.totals();
    return (all.meets(target)
            ? "%s missed their window, within the target of %s. The least lag that meets it is %s."
            : "%s missed their window, and the target is %s. A lag of %s would meet it.")
        .formatted(
            target.percentOf(totals.received() - totals.accepted(), totals.received()),
            target.complement(),
            Durations.format(leastMillis));
  }
}
