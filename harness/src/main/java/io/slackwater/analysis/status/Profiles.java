package io.slackwater.analysis.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.policy.Share;
import io.slackwater.profile.LagProfile;
import io.slackwater.settings.StateJson;
import io.slackwater.time.Durations;
import io.slackwater.window.WindowKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts the records of a profile topic by job and windows, since only like ones can be added. */
public final class Profiles {
  private final Duration period;
  private final Map<String, Map<WindowKind, ProfileHistory>> jobs = new TreeMap<>();
  private long unreadable;

  public Profiles(Duration period) {
    this.period = period;
  }

  public void add(byte @Nullable [] value) {
    LagProfile profile;
    Instant at;
    WindowKind windows;
    try {
      profile = StateJson.read(value == null ? "" : new String(value, UTF_8), LagProfile.class);
      if (!isWhole(profile)) {
        unreadable++;
        return;
      }
      at = Instant.ofEpochMilli(Instant.parse(profile.at()).toEpochMilli());
      windows = profile.rules().windows();
    } catch (JsonProcessingException | RuntimeException e) {
      // Any record may be in the topic, and a later version may have other windows.
      unreadable++;
      return;
    }
    jobs.computeIfAbsent(profile.job(), name -> new HashMap<>())
        .computeIfAbsent(windows, unused -> new ProfileHistory(period))
        .add(profile, at);
  }

  /**
   * Judges the job's profiles under its newest windows.
   *
   * @param staleFeeds reads a freshness topic
   */
  public Status judge(
      Optional<String> job,
      Share target,
      Instant now,
      Function<String, List<Status.StaleFeed>> staleFeeds) {
    if (job.isEmpty() && jobs.size() > 1) {
      throw new BadInputException(
          "Several jobs write to this topic: %s. Pick one with --name.".formatted(names()));
    }
    var warnings = new ArrayList<String>();
    Map<WindowKind, ProfileHistory> byWindows =
        job.or(() -> jobs.keySet().stream().findFirst()).map(jobs::get).orElse(Map.of());
    if (byWindows.isEmpty() && !jobs.isEmpty()) {
      warnings.add("The topic has profiles only of " + names() + ". Pick one with --name.");
    }
    ProfileHistory latest =
        byWindows.values().stream()
            .max(comparing(ProfileHistory::newestAt))
            .orElse(new ProfileHistory(period));
    byWindows.forEach(
        (windows, history) -> {
          if (!history.equals(latest)) {
            warnings.add("Earlier profiles with " + windows.description() + " are left out.");
          }
        });
    if (unreadable > 0) {
      warnings.add(
          "Left out: %s that this version cannot read as a profile. Is this the profile-topic?"
              .formatted(Words.count(unreadable, "record")));
    }
    LagProfile newest = latest.newest();
    return latest.judge(
        target,
        now,
        newest == null ? List.of() : staleFeeds.apply(newest.freshnessTopic()),
        List.copyOf(warnings));
  }

  private String names() {
    return Printable.shortened(String.join(", ", jobs.keySet()), 200);
  }

  // Jackson leaves null what a record lacks.
  private static boolean isWhole(@Nullable LagProfile it) {
    return it != null
        && LagProfile.SCHEMA.equals(it.schema())
        && Stream.of(
                it.job(),
                it.at(),
                it.freshnessTopic(),
                it.rules(),
                it.totals(),
                it.neededLags(),
                it.sources())
            .allMatch(Objects::nonNull)
        && it.sources().stream().allMatch(source -> source != null && source.name() != null)
        && it.neededLags().stream()
            .allMatch(bucket -> bucket.count() >= 0 && isDuration(bucket.lagMs()))
        && isDuration(it.intervalMs())
        && isDuration(Objects.requireNonNullElse(it.lagMs(), 0L))
        && it.totals().accepted() >= 0
        && it.totals().accepted() <= it.totals().received();
  }

  private static boolean isDuration(long millis) {
    return millis >= 0 && millis <= Durations.LONGEST.toMillis();
  }
}
