package io.slackwater.live;

import com.fasterxml.jackson.databind.JsonNode;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.Suggestions;
import io.slackwater.message.Words;
import io.slackwater.settings.Key;
import io.slackwater.tape.TapeListener;
import io.slackwater.time.Durations;
import io.slackwater.time.Instants;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.flink.util.TimeUtils;
import org.jspecify.annotations.Nullable;

/**
 * Samples a cluster's jobs until each can be judged.
 *
 * <p>Flink answers from a store of metrics. A request starts a fetch in the background, if the last
 * one is older than the fetcher's interval. So each round asks, lets the fetch end, and then reads.
 */
public final class ClusterWatch {
  public static final Key JOB =
      new Key("job", "NAME|ID", "Judge only this job. Default: every one that is running.");

  private static final String INTERVAL = "metrics.fetcher.update-interval";
  private static final long USUAL_INTERVAL_MILLIS = 10_000;
  private static final long LONGEST_INTERVAL_MILLIS = 3_600_000;
  private static final long SHORTEST_STEP_MILLIS = 5000;
  private static final long FETCH_MILLIS = 1000;
  private static final long LONGEST_MILLIS = 48_000;
  private static final int FEWEST_ROUNDS = 3;

  /** The passing of time. Tests hand in their own. */
  public interface Ticker {
    Ticker REAL = new Ticker() {};

    /** Since some fixed moment. */
    default long millis() {
      return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    default void pause(long millis) {
      try {
        Thread.sleep(millis);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new RunFailedException("Watching the cluster was interrupted.", e);
      }
    }
  }

  private record Job(JobSampler sampler, List<Sample> samples) {}

  private final FlinkRest rest;
  private final Ticker ticker;
  private final TapeListener listener;
  private final Instant localStart;
  private final long startMillis;
  private @Nullable Instant clusterStart;

  /** {@code now} stands in for the cluster's clock, if that is not shown. */
  public ClusterWatch(FlinkRest rest, Instant now, Ticker ticker, TapeListener listener) {
    this.rest = rest;
    this.ticker = ticker;
    this.listener = listener;
    this.localStart = now;
    this.startMillis = ticker.millis();
  }

  /** The samples of each job, oldest first, until there are {@code enough} or time is up. */
  public List<List<Sample>> watch(Optional<String> nameOrId, Predicate<List<Sample>> enough) {
    List<Job> jobs = jobs(nameOrId);
    long stepMillis = Math.max(SHORTEST_STEP_MILLIS, intervalMillis() + FETCH_MILLIS / 4);
    long expectedMillis = Math.max(LONGEST_MILLIS, FEWEST_ROUNDS * stepMillis);
    listener.note(
        "Watching %s at %s, for at most %s."
            .formatted(
                Words.count(jobs.size(), "job"),
                rest.url(),
                Durations.format((expectedMillis + 59_999) / 60_000 * 60_000)));
    List<Job> open = jobs;
    for (int round = 1; ; round++) {
      open.get(0).sampler().askForMetrics();
      long askedMillis = elapsedMillis();
      pauseUntil(askedMillis + FETCH_MILLIS, expectedMillis);
      open.forEach(job -> job.samples().add(job.sampler().sample(this::time)));
      open = open.stream().filter(job -> !enough.test(job.samples())).toList();
      long nextEndMillis =
          Math.max(askedMillis + stepMillis, elapsedMillis()) + elapsedMillis() - askedMillis;
      if (open.isEmpty() || (round >= FEWEST_ROUNDS && nextEndMillis > LONGEST_MILLIS)) {
        break;
      }
      pauseUntil(askedMillis + stepMillis, expectedMillis);
    }
    List<List<Sample>> watched = jobs.stream().map(job -> List.copyOf(job.samples())).toList();
    if (watched.stream().flatMap(List::stream).allMatch(it -> it.isRunning() && !it.hasMetrics())) {
      throw noMetrics(
          "Check that %s is above 0, and that the JobManager can reach metrics.internal.query-service.port on the TaskManagers."
              .formatted(INTERVAL));
    }
    return watched;
  }

  private List<Job> jobs(Optional<String> nameOrId) {
    JsonNode listed = rest.get("/jobs/overview").path("jobs");
    if (!listed.isArray() || !JobSampler.items(listed).allMatch(job -> job.has("jid"))) {
      throw Paragraphs.refusal(
          rest.url()
              + " is not Flink's REST API: it has no list of jobs at /jobs/overview. Give the address of Flink's own page, with any path in front of it.");
    }
    List<JsonNode> running =
        JobSampler.items(listed)
            .filter(job -> !Sample.isFinal(job.path("state").asText()))
            .sorted(Comparator.comparing(job -> job.path("name").asText()))
            .toList();
    Predicate<JsonNode> named =
        job ->
            nameOrId.isEmpty()
                || job.path("name").asText().equals(nameOrId.get())
                || job.path("jid").asText().equalsIgnoreCase(nameOrId.get());
    if (running.stream().noneMatch(named)) {
      List<String> names = running.stream().map(job -> job.path("name").asText()).toList();
      throw Paragraphs.refusal(
          "The cluster at %s has no running job%s.%s%s%s"
              .formatted(
                  rest.url(),
                  nameOrId.map(it -> " " + Printable.quoted(it)).orElse("s"),
                  JobSampler.items(listed)
                      .filter(named)
                      .max(Comparator.comparingLong(job -> job.path("end-time").asLong()))
                      .map(
                          job ->
                              " %s has ended, as %s."
                                  .formatted(
                                      Printable.quoted(job.path("name").asText()),
                                      Printable.shortened(job.path("state").asText(), 20)))
                      .orElse(""),
                  nameOrId.map(it -> Suggestions.didYouMean(it, names)).orElse(""),
                  names.isEmpty() ? "" : " It runs " + Paragraphs.listed(names) + "."));
    }
    return running.stream()
        .filter(named)
        .map(job -> new JobSampler(rest, job.path("jid").asText(), job.path("name").asText()))
        .map(sampler -> new Job(sampler, new ArrayList<>()))
        .toList();
  }

  private long intervalMillis() {
    long millis = USUAL_INTERVAL_MILLIS;
    for (JsonNode setting : rest.getIfServed("/jobmanager/config")) {
      if (setting.path("key").asText().equals(INTERVAL)) {
        try {
          millis = TimeUtils.parseDuration(setting.path("value").asText()).toMillis();
        } catch (IllegalArgumentException | ArithmeticException e) {
          listener.warn("The cluster's " + INTERVAL + " cannot be read, and is taken to be 10s.");
        }
      }
    }
    if (millis == 0) {
      throw noMetrics("Its " + INTERVAL + " is 0, which turns them off. Set it to 10s.");
    }
    if (millis > LONGEST_INTERVAL_MILLIS) {
      throw noMetrics(
          "Its " + INTERVAL + " is over an hour, which is too long to wait. Set it to 10s.");
    }
    return millis;
  }

  private BadInputException noMetrics(String advice) {
    return Paragraphs.refusal(
        "The cluster at %s shows no metrics, so its jobs cannot be judged. %s"
            .formatted(rest.url(), advice));
  }

  /** The cluster's clock is read once, since the age of a watermark is by that clock. */
  private Instant time(JsonNode clusterNow) {
    if (clusterStart == null) {
      clusterStart =
          clusterNow.asLong() > 0 && clusterNow.asLong() < Instants.LATEST
              ? Instant.ofEpochMilli(clusterNow.asLong() - elapsedMillis())
              : localStart;
    }
    return clusterStart.plusMillis(elapsedMillis());
  }

  private void pauseUntil(long dueMillis, long expectedMillis) {
    for (long now = elapsedMillis(); now < dueMillis; now = elapsedMillis()) {
      listener.progress((double) now / expectedMillis);
      ticker.pause(Math.min(250, dueMillis - now));
    }
  }

  private long elapsedMillis() {
    return ticker.millis() - startMillis;
  }
}
