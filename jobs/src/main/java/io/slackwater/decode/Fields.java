package io.slackwater.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The wanted fields of one record. It is filled again for each, and belongs to one thread. */
public final class Fields {
  private static final int SPARE_BYTES = 1 << 12;

  private final FieldSelection wanted;
  private final Field[] cells;
  private byte[] spare = new byte[SPARE_BYTES];
  private int spareUsed;

  public Fields(FieldSelection wanted) {
    this.wanted = wanted;
    this.cells = new Field[wanted.slots()];
    Arrays.setAll(cells, slot -> new Field());
  }

  public void clear() {
    for (Field cell : cells) {
      cell.clear();
    }
    spareUsed = 0;
  }

  public Field cell(int slot) {
    return cells[slot];
  }

  public List<Field> cells() {
    return List.of(cells);
  }

  /** Gives a field's text to the cells that it claims. The bytes are not copied. */
  public void offer(@Nullable Binding binding, Field.Kind kind, byte[] bytes, int from, int to) {
    for (Binding claim = binding; claim != null; claim = claim.next()) {
      cells[claim.slot()].offer(claim, kind, bytes, from, to);
    }
  }

  public void offer(@Nullable Binding binding, String text) {
    if (binding != null) {
      byte[] bytes = text.getBytes(UTF_8);
      offer(binding, Field.Kind.SINGLE, bytes, 0, bytes.length);
    }
  }

  /** Sets aside room in {@link #spare} until the next record, and returns where it starts. */
  public int reserve(int length) {
    if (length > spare.length - spareUsed) {
      // Cells that point into the old array keep it.
      spare = new byte[Math.max(length, SPARE_BYTES)];
      spareUsed = 0;
    }
    spareUsed += length;
    return spareUsed - length;
  }

  /** Holds text that does not stand in the record as it is. Ask for it after {@link #reserve}. */
  public byte[] spare() {
    return spare;
  }

  public FieldSelection wanted() {
    return wanted;
  }
}
