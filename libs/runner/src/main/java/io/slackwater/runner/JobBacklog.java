package io.slackwater.runner;

import io.slackwater.message.Paragraphs;
import io.slackwater.rows.Exposure;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.tape.backlog.CatchUp;
import io.slackwater.tape.backlog.Course;
import io.slackwater.tape.backlog.Fetching;
import io.slackwater.tape.fetch.FetchOrder;
import io.slackwater.tape.fetch.StoredTopic;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkAlignmentParams;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.util.TemporaryClassLoaderContext;

/**
 * A job's tapes as a backlog: how its sources would fetch them, and the job on the records in that
 * order.
 */
final class JobBacklog {
  private final Runner live;
  private final CatchUp catchUp;

  /** The same job, with its records in the order of fetching and on the readers' clock. */
  record Reordered(Runner runner, Course course) {}

  JobBacklog(Runner live, CatchUp catchUp) {
    this.live = live;
    this.catchUp = catchUp;
  }

  List<Exposure> exposures() {
    return streams().stream()
        .map(
            records -> {
              Fetching fetching = fetching(records, false);
              Duration safe = fetching.safeIdleTimeout();
              boolean isLate = records.setup.perReader() || !assignersAfter(records).isEmpty();
              boolean sharesTasks =
                  fetching.takesTurns()
                      || (records.partitions.size() > 1
                          && assignersAfter(records).stream()
                              .anyMatch(step -> live.job.readerOf(step.node()).isEmpty()));
              boolean idles =
                  Stream.concat(Stream.of(records.source), assignersAfter(records).stream())
                      .anyMatch(step -> Watermarking.idlesWithin(live.job, step, safe));
              return new Exposure(
                  records.name,
                  isLate && sharesTasks,
                  safe,
                  idles && fetching.takesTurns(),
                  records.fullestPartition() > fetching.fetchRecords());
            })
        .toList();
  }

  /** {@code moved} are the steps whose watermarks count as being in their source. */
  Reordered reordered(Set<Integer> moved) {
    if (streams().isEmpty()) {
      throw Paragraphs.refusal(
          "No record of this job has an event time or an arrival time, so a backlog can make none late. Leave out --catch-up.");
    }
    var copies = new ArrayList<Copy>();
    try (var unused = TemporaryClassLoaderContext.of(live.job.loader())) {
      streams().forEach(records -> copies.add(new Copy(records)));
      copies.forEach(Copy::store);
      var order =
          new FetchOrder(
              copies.stream()
                  .map(
                      copy ->
                          new FetchOrder.Source(
                              copy.topic, fetching(copy.from, isInSource(copy.from, moved))))
                  .toList(),
              live.endMillis());
      var listener =
          new FetchOrder.Listener() {
            @Override
            public void record(int source, DataInputView bytes, long clockMillis)
                throws IOException {
              copies.get(source).take(bytes, clockMillis);
            }

            @Override
            public void keptActive(int source, String partition, long clockMillis) {
              copies.get(source).to.append(SourceRecords.Entry.keptActive(partition, clockMillis));
            }
          };
      while (order.step(listener)) {}
      return new Reordered(
          live.on(
              live.sources.stream()
                  .<SourceRecords<?>>map(
                      records ->
                          streams().contains(records)
                              ? copies.get(streams().indexOf(records)).to
                              : records)
                  .toList()),
          order.course());
    } finally {
      copies.forEach(copy -> copy.topic.close());
    }
  }

  /** Those with no times at all, such as the rows of a VALUES, are there from the start. */
  private List<SourceRecords<?>> streams() {
    return live.timed().toList();
  }

  private List<CapturedJob.Assigner<?>> assignersAfter(SourceRecords<?> records) {
    return live.job.assigners().stream()
        .filter(
            step ->
                step.source() == null
                    && !live.job.followsState(step.node())
                    && live.job.upstreamOf(step.node()).contains(records.source.node()))
        .toList();
  }

  private boolean isInSource(SourceRecords<?> records, Set<Integer> moved) {
    return (!records.setup.perReader() || moved.contains(records.source.node()))
        && assignersAfter(records).stream().allMatch(step -> moved.contains(step.node()));
  }

  private Fetching fetching(SourceRecords<?> records, boolean inSource) {
    WatermarkAlignmentParams own = records.source.strategy().getAlignmentParameters();
    Fetching.Alignment alignment = inSource ? Fetching.Alignment.of(catchUp) : null;
    if (alignment == null && own.isEnabled() && !records.setup.perReader()) {
      alignment =
          new Fetching.Alignment(
              own.getWatermarkGroup(),
              Duration.ofMillis(own.getMaxAllowedWatermarkDrift()),
              Duration.ofMillis(own.getUpdateInterval()));
    }
    return Fetching.of(
        catchUp,
        records.hands(),
        records.storedSize,
        records
                    .source
                    .privateField("props")
                    .or(() -> records.source.privateField("properties"))
                    .orElse(null)
                instanceof Properties properties
            ? properties
            : Map.of(),
        Objects.requireNonNullElse(records.setup.interval(), Duration.ZERO),
        alignment,
        false);
  }

  /** One source's records, on their way through a topic. */
  private final class Copy {
    final SourceRecords<?> from;
    final SourceRecords<?> to;
    final StoredTopic topic = new StoredTopic();

    Copy(SourceRecords<?> from) {
      this.from = from;
      this.to = from.emptyCopy(live.job);
    }

    void store() {
      try (var cursor = from.read()) {
        Stream.generate(cursor::next)
            .takeWhile(Objects::nonNull)
            .forEach(
                entry ->
                    topic.add(
                        entry.partition(),
                        from.eventTimes.of(entry.place()),
                        out -> from.write(entry, out)));
      }
    }

    void take(DataInputView bytes, long clockMillis) throws IOException {
      to.append(from.entryIn(bytes).at(clockMillis));
    }
  }
}
