package io.slackwater.runner;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The partial sums of one source's punctual records, which are made once. A run sends only the
 * record that opened each sum, which stands for the rest. Records count from 0.
 */
public final class SharedSums {
  public static final SharedSums NONE = new SharedSums(new BitSet(), List.of());
  private static final int TRIAL_RECORDS = 50_000;

  private final BitSet landmarks;
  private final int from;
  private final int to;
  private final boolean isOpen;
  private final BitSet absorbed = new BitSet();
  private final BitSet needless = new BitSet();
  private final Int2ObjectMap<Object> byOpener = new Int2ObjectOpenHashMap<>();

  /** To be made of this range of records. See {@link SourceRecords#landmarks}. */
  SharedSums(BitSet landmarks, int from, int to) {
    this.landmarks = landmarks;
    this.from = from;
    this.to = to;
    this.isOpen = true;
    needless.set(0, from);
    needless.andNot(landmarks);
  }

  /** To be used, once these parts have been made. */
  SharedSums(BitSet landmarks, List<SharedSums> parts) {
    this.landmarks = landmarks;
    this.from = 0;
    this.to = Integer.MAX_VALUE;
    this.isOpen = false;
    for (SharedSums part : parts) {
      absorbed.or(part.absorbed);
      byOpener.putAll(part.byOpener);
    }
    needless.or(absorbed);
    needless.andNot(landmarks);
  }

  /** Whether the run that has this is there only to make the sums. */
  public boolean isOpen() {
    return isOpen;
  }

  /** All that this record did was to add to a sum which another had opened. */
  public void absorb(int record) {
    absorbed.set(record);
  }

  public void keep(int opener, Object sum) {
    byOpener.put(opener, sum);
  }

  /** What to add in place of this record; null if it stands only for itself. */
  public @Nullable Object openedBy(int record) {
    return isOpen ? null : byOpener.get(record);
  }

  /** Whether the job's operators are to be given this record. */
  boolean sends(int record) {
    return isOpen ? record >= from : !absorbed.get(record);
  }

  /** How many records in a row, from this one on, are neither sent nor landmarks. */
  int needlessFrom(int record) {
    return needless.nextClearBit(record) - record;
  }

  /** Whether a watermark can depend on it. */
  boolean isLandmark(int record) {
    return this.equals(NONE) || landmarks.get(record);
  }

  /** The making of sums also ends where it saves next to nothing, as with very many keys. */
  boolean endsAt(int record) {
    return record >= to
        || (isOpen
            && record == from + TRIAL_RECORDS
            && absorbed.cardinality() < TRIAL_RECORDS / 10);
  }
}
