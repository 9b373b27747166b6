package io.slackwater.runner;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The partial sums that one run made of punctual records. A run whose watermarks are never ahead of
 * that one's loses none of them either, so it sends only the record that opened each sum, which
 * stands for the rest. Of those, it plays only the {@link SourceRecords#landmarks}, for their
 * watermarks. Records go by their number in the order of arrival.
 */
public final class SharedSums {
  static final SharedSums NONE = new SharedSums().sealed();

  private final BitSet absorbed = new BitSet();
  private final Int2ObjectMap<Object> byOpener = new Int2ObjectOpenHashMap<>();
  private boolean isSealed;

  /** Whether the run that has this is the one that makes the sums. */
  public boolean isOpen() {
    return !isSealed;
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
    return isSealed ? byOpener.get(record) : null;
  }

  boolean hasAbsorbed(int record) {
    return isSealed && absorbed.get(record);
  }

  boolean hasAbsorbedAny() {
    return isSealed && !absorbed.isEmpty();
  }

  SharedSums sealed() {
    isSealed = true;
    return this;
  }
}
