package io.slackwater.tape.read;

import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.tape.format.TapeFile;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one chunk held. Its events have no position yet, and their lines count from 0. */
public final class Batch {
  final TapeFile file;
  public final List<Event> events;
  final List<Rejection> rejections = new ArrayList<>();
  final Set<String> partitions = new HashSet<>();
  final Map<Role, String> awaitedFields = new EnumMap<>(Role.class);
  int tombstones;
  int timesOutOfRange;
  int lines;
  boolean truncated;

  /** What stops the tape after these events. */
  @Nullable Rejection fatal;

  /** The line in the file that is 0 here. It is known once the batches before it are. */
  public long firstLine;

  // From a Kafka dump: each event's topic and partition as one number, and its offset.
  public final LongArrayList channels = new LongArrayList();
  public final LongArrayList offsets = new LongArrayList();
  final Set<String> topics = new HashSet<>();
  boolean createTimes;
  boolean lacksPartitions;

  Batch(TapeFile file, int expectedEvents) {
    this.file = file;
    this.events = new ArrayList<>(expectedEvents);
  }

  public boolean isDump() {
    return !channels.isEmpty();
  }

  boolean isBlank() {
    return events.isEmpty() && rejections.isEmpty() && tombstones == 0;
  }

  /** An event as it is replayed. */
  public static Event placed(Event event, String id, long position, long firstLine) {
    return new Event(
        event.eventTimeMillis(),
        event.arrivalTimeMillis(),
        event.recordedWatermarkMillis(),
        event.key(),
        event.partition(),
        event.source(),
        id,
        event.value(),
        event.retraction(),
        position,
        firstLine + event.line());
  }
}
