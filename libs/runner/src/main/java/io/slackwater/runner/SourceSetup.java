package io.slackwater.runner;

import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.tape.backlog.Fetching;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * How a job runs one source, beyond what its graph says.
 *
 * @param partitionCount partitions 0 to count − 1 exist even if they never speak
 * @param perReader whether it has one watermark for each reader, as SQL gives a connector that
 *     cannot keep one for each partition
 * @param interval the time between watermarks, where zero is never; null for after every record
 * @param bounded whether a reader ends with its last record, and then holds nothing back
 * @param zone that in which the job cuts windows of its records
 */
public record SourceSetup(
    int partitionCount,
    boolean perReader,
    @Nullable Duration interval,
    boolean bounded,
    ZoneId zone) {
  /** For a step that is one with its strategy, as in the DataStream API. */
  public static SourceSetup of(CapturedJob job, CapturedJob.Assigner<?> step) {
    return new SourceSetup(
        0, false, job.watermarkInterval().orElse(null), job.ends(step), ZoneOffset.UTC);
  }

  SourceSetup catchingUp() {
    return Duration.ZERO.equals(interval)
        ? this
        : new SourceSetup(
            partitionCount,
            perReader,
            Fetching.replayedTick(interval == null ? Duration.ZERO : interval),
            bounded,
            zone);
  }

  SourceSetup inSource() {
    return new SourceSetup(partitionCount, false, interval, bounded, zone);
  }

  public SourceSetup withPartitionCount(int count) {
    return new SourceSetup(count, perReader, interval, bounded, zone);
  }

  /** For a tape with no arrival times to tick on. After every record is the strictest case. */
  SourceSetup withoutTicks() {
    return interval == null || interval.isZero()
        ? this
        : new SourceSetup(partitionCount, perReader, null, bounded, zone);
  }
}
