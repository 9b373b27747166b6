package io.slackwater.runner;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.EventCodec;
import io.slackwater.files.Spool;
import io.slackwater.limit.HeapGuard;
import io.slackwater.message.Notices;
import io.slackwater.message.Paragraphs;
import io.slackwater.multiplex.seam.NoMetrics;
import io.slackwater.policy.Partitioning;
import io.slackwater.policy.Readers;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.tape.StoredSize;
import io.slackwater.time.Instants;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/** What one source of a job emits for its tape. It is decoded once, and read back by each run. */
public final class SourceRecords<T> implements AutoCloseable {
  final CapturedJob.Assigner<T> source;
  final String name;
  final List<String> partitions;
  final Readers readers;
  final SourceSetup setup;
  final Rejections rejections;
  final EventTimes eventTimes = new EventTimes();
  private final TypeSerializer<T> serializer;
  private final Supplier<TimestampAssigner<T>> timestamps;

  private final Spool spool = new Spool();
  private final LongArrayList seen = new LongArrayList();
  private final Map<String, Integer> numbers = new HashMap<>();
  private final long[] latestRecords;
  private final long[] counts;
  private final long[] greatestMillis;
  private final long[] heardMillis;
  private final BitSet rises = new BitSet();
  StoredSize storedSize = StoredSize.GUESS;
  private @Nullable Packer packer;
  private @Nullable Hindsight hindsight;
  private boolean hasArrivals = true;
  private long longestGapMillis;
  private long startMillis = Instants.NONE;
  private long clockMillis = Instants.NONE;

  /**
   * One record.
   *
   * @param value as its type's serializer writes it; null for no record
   * @param clockMillis the arrival clock, or without one the greatest timestamp so far
   * @param place where it is in the tape, from 1
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Entry(
      long place,
      long timestampMillis,
      long clockMillis,
      String partition,
      String source,
      byte @Nullable [] value) {
    /** Stands for no record, but says that the partition is not idle. */
    static Entry keptActive(String partition, long clockMillis) {
      return new Entry(0, Instants.NONE, clockMillis, partition, "", null);
    }

    boolean isRecord() {
      return value != null;
    }

    Entry at(long millis) {
      return new Entry(place, timestampMillis, millis, partition, source, value);
    }
  }

  public SourceRecords(
      CapturedJob job,
      CapturedJob.Assigner<T> source,
      String name,
      Supplier<TimestampAssigner<T>> timestamps,
      List<String> partitions,
      SourceSetup setup,
      Rejections rejections) {
    this.source = source;
    this.name = name;
    this.partitions = partitions;
    this.readers =
        new Readers(
            job.parallelismOf(source.node()),
            !setup.bounded() && !requireNonNull(source.source()).sparesIdle());
    this.setup = setup;
    this.rejections = rejections;
    this.serializer = job.serializer(source.type());
    this.timestamps = timestamps;

    this.latestRecords = new long[partitions.size()];
    this.counts = new long[partitions.size()];
    this.greatestMillis = partitions.stream().mapToLong(each -> Instants.NONE).toArray();
    this.heardMillis = greatestMillis.clone();
    partitions.forEach(each -> numbers.put(each, numbers.size()));
  }

  /** For a source of the DataStream API, whose strategy also gives the timestamps. */
  public static <T> SourceRecords<T> of(
      CapturedJob job,
      CapturedJob.Assigner<T> source,
      String name,
      List<String> partitions,
      SourceSetup setup,
      Rejections rejections) {
    return new SourceRecords<>(
        job,
        source,
        name,
        () -> job.copy(source.strategy()).createTimestampAssigner(() -> NoMetrics.GROUP),
        partitions,
        setup,
        rejections);
  }

  /**
   * {@code recordMillis} is the message's own timestamp. Either time may be {@link Instants#NONE}.
   */
  public void add(
      T value, long recordMillis, long arrivalMillis, String partition, String sender, long place) {
    packer = packer == null ? packer() : packer;
    add(
        packer.pack(
            value,
            recordMillis,
            arrivalMillis == Instants.NONE ? arrivalMillis : Math.max(clockMillis, arrivalMillis),
            place),
        arrivalMillis,
        partition,
        sender,
        place);
  }

  void add(Packed value, long arrivalMillis, String partition, String sender, long place) {
    hasArrivals &= arrivalMillis != Instants.NONE;
    append(
        new Entry(
            place,
            value.timestampMillis(),
            Math.max(clockMillis, hasArrivals ? arrivalMillis : value.timestampMillis()),
            partition,
            sender,
            value.bytes()));
    eventTimes.note(place, value.timestampMillis());
  }

  void append(Entry entry) {
    clockMillis = entry.clockMillis();
    startMillis = startMillis == Instants.NONE ? clockMillis : startMillis;
    if (entry.isRecord()) {
      int number = numberOf(entry.partition());
      HeapGuard.ROWS.require(seen.size(), seen.size() + 1L);
      if (entry.timestampMillis() > greatestMillis[number]
          || entry.timestampMillis() == Instants.NONE) {
        rises.set(seen.size());
      }
      greatestMillis[number] = Math.max(greatestMillis[number], entry.timestampMillis());
      longestGapMillis =
          Math.max(longestGapMillis, clockMillis - Math.max(startMillis, heardMillis[number]));
      heardMillis[number] = clockMillis;
      seen.add(entry.timestampMillis());
      latestRecords[number] = seen.size();
      counts[number]++;
    }
    spool.add(out -> write(entry, out));
  }

  /** Makes room at once, since growing in steps would touch four times the memory. */
  void expect(int records) {
    seen.ensureCapacity(records);
    eventTimes.expect(records);
  }

  Packer packer() {
    return new Packer();
  }

  /** The same source with no record yet. */
  SourceRecords<T> emptyCopy(CapturedJob job) {
    return new SourceRecords<>(job, source, name, timestamps, partitions, setup, rejections);
  }

  void write(Entry entry, DataOutput out) throws IOException {
    out.writeLong(entry.place());
    out.writeLong(entry.timestampMillis());
    out.writeLong(entry.clockMillis());
    out.writeInt(numberOf(entry.partition()));
    EventCodec.writeText(entry.source(), out);
    EventCodec.writeBytes(entry.value(), out);
  }

  /** What {@link #write} wrote. */
  Entry entryIn(DataInput in) throws IOException {
    return new Entry(
        in.readLong(),
        in.readLong(),
        in.readLong(),
        partitions.get(in.readInt()),
        EventCodec.readText(in),
        EventCodec.readBytes(in));
  }

  private static DataInput pastEntry(DataInput in) throws IOException {
    in.skipBytes(3 * Long.BYTES + Integer.BYTES);
    EventCodec.skipBytes(in);
    EventCodec.skipBytes(in);
    return in;
  }

  /** The most records that one partition has. */
  long fullestPartition() {
    return LongStream.of(counts).max().orElse(0);
  }

  int numberOf(String partition) {
    return requireNonNull(numbers.get(partition));
  }

  int size() {
    return seen.size();
  }

  /** The first time on its clock; {@link Instants#NONE} if it has no times at all. */
  public long startMillis() {
    return startMillis;
  }

  /** The last time on its clock. */
  public long endMillis() {
    return clockMillis;
  }

  /** Says what a tape with no arrival times cannot show, and refuses a flag that needs them. */
  public void checkClock(String tape, Partitioning flags, Notices notices) {
    if (!hasArrivals && !flags.interval().isZero()) {
      throw Paragraphs.refusal(tape + " has no arrival times, which --watermark-interval needs.");
    }
    if (!hasArrivals) {
      notices.note(
          tape
              + " has no arrival times, so waits are unknown, and its greatest event time so far stands in for the clock."
              + (setup.equals(setup.withoutTicks())
                  ? ""
                  : " In place of the job's interval, watermarks move after every record."));
    }
  }

  public boolean hasArrivals() {
    return hasArrivals;
  }

  /** The least timestamp. Ask for it, as for all below, once every record has been added. */
  public long oldestMillis() {
    return hindsight().oldestMillis();
  }

  public long newestMillis() {
    return hindsight().newestMillis();
  }

  /** The partition that fell silent first, if that was in the first half of the tape. */
  public Optional<String> silentPartition() {
    return allPartitions().stream()
        .min(Comparator.comparingLong(this::lastRecordOf))
        .filter(each -> lastRecordOf(each) * 2 < seen.size());
  }

  /** With those that never speak. */
  List<String> allPartitions() {
    List<String> all =
        Partitioning.DEFAULT.withCount(setup.partitionCount()).partitions(partitions);
    return all.isEmpty() ? List.of("") : all;
  }

  /** Each reader's partitions. */
  List<List<String>> hands() {
    return readers.deal(allPartitions());
  }

  /** Counted from 1; 0 if the partition has none. */
  long lastRecordOf(String partition) {
    return numbers.containsKey(partition) ? latestRecords[numberOf(partition)] : 0;
  }

  synchronized Hindsight hindsight() {
    if (hindsight == null) {
      hindsight = new Hindsight(seen, setup.zone());
    }
    return hindsight;
  }

  /**
   * The records, counted from 0, on which a fixed lag or hindsight can depend: those that are the
   * newest so far in their partition, its last, or the oldest of all that are to come, and those
   * with no time.
   */
  BitSet landmarks() {
    var all = (BitSet) rises.clone();
    all.or(hindsight().steps);
    LongStream.of(latestRecords).filter(last -> last > 0).forEach(last -> all.set((int) last - 1));
    return all;
  }

  /** At least as long as any partition or reader is silent, in a run between these times. */
  long longestSilenceMillis(long fromMillis, long toMillis) {
    return hands().contains(List.<String>of())
            || allPartitions().stream().anyMatch(it -> lastRecordOf(it) == 0)
            || startMillis == Instants.NONE
        ? toMillis - fromMillis
        : Math.max(
            startMillis - fromMillis + longestGapMillis,
            toMillis - Math.max(startMillis, LongStream.of(heardMillis).min().orElseThrow()));
  }

  synchronized Cursor read() {
    return new Cursor();
  }

  @Override
  public void close() {
    spool.close();
  }

  /** A value as bytes, and its timestamp. */
  @SuppressWarnings("ArrayRecordComponent")
  record Packed(byte[] bytes, long timestampMillis) {}

  /** The part of adding a record that needs no order, for one thread. */
  final class Packer {
    private final TimestampAssigner<T> assigner = timestamps.get();
    private final TypeSerializer<T> values = serializer.duplicate();
    private final DataOutputSerializer out = new DataOutputSerializer(256);

    Packed pack(T value, long recordMillis, long nowMillis, long place) {
      InPlay inPlay = InPlay.here();
      inPlay.clock = () -> nowMillis;
      inPlay.startRecord(name, place);
      long timestampMillis = assigner.extractTimestamp(value, recordMillis);
      out.clear();
      Uncheck.run(() -> values.serialize(value, out));
      return new Packed(out.getCopyOfBuffer(), timestampMillis);
    }
  }

  /** One pass, for one thread. */
  final class Cursor implements AutoCloseable {
    private final Spool.Reader reader = spool.read();
    private final TypeSerializer<T> values = serializer.duplicate();
    private final DataInputDeserializer bytes = new DataInputDeserializer();

    /** Null at the end. */
    @Nullable Entry next() {
      return reader.next(SourceRecords.this::entryIn);
    }

    void skip(int entries) {
      for (int i = 0; i < entries; i++) {
        reader.next(SourceRecords::pastEntry);
      }
    }

    T valueOf(Entry entry) throws IOException {
      bytes.setBuffer(requireNonNull(entry.value()));
      return values.deserialize(bytes);
    }

    @Override
    public void close() {
      reader.close();
    }
  }
}
