package io.slackwater.report;

import io.slackwater.analysis.Waits;
import io.slackwater.message.Words;
import io.slackwater.replay.ValueFates;
import io.slackwater.time.Instants;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows under headings. Rows are made on demand, so a long table is never held whole. */
record Table(List<Column> columns, Supplier<Stream<List<String>>> rows) implements Block {
  /** What a page shows for a figure that does not exist. Zero is a figure. */
  static final String NO_DATA = "–";

  /** A heading, and whether the cells under it are figures that Slackwater wrote itself. */
  record Column(String heading, boolean numeric) {}

  static <T> Builder<T> of(List<T> items) {
    return new Builder<>(items::stream);
  }

  static <T> Builder<T> of(Supplier<Stream<T>> items) {
    return new Builder<>(items);
  }

  /** Collects columns, each with the way to fill it from an item. */
  static final class Builder<T> {
    private final Supplier<Stream<T>> items;
    private final List<Column> columns = new ArrayList<>();
    private final List<Function<T, String>> cells = new ArrayList<>();

    private Builder(Supplier<Stream<T>> items) {
      this.items = items;
    }

    /** Left-aligned, and treated as untrusted. */
    Builder<T> text(String heading, Function<T, String> cell) {
      return column(new Column(heading, false), cell);
    }

    /** Right-aligned. */
    Builder<T> figure(String heading, Function<T, String> cell) {
      return column(new Column(heading, true), cell);
    }

    /** A whole number with thousands separators. */
    Builder<T> count(String heading, ToLongFunction<T> cell) {
      return figure(heading, item -> Words.number(cell.applyAsLong(item)));
    }

    /** For a sheet: a number, instant or constant as JSON spells it, and null as an empty cell. */
    Builder<T> plain(String heading, Function<T, @Nullable Object> field) {
      return figure(heading, item -> spelled(field.apply(item)));
    }

    Builder<T> waits(Function<T, @Nullable Waits> waits) {
      Function<T, Optional<Waits>> of = item -> Optional.ofNullable(waits.apply(item));
      return figure(
              "Wait p50", item -> Times.span(of.apply(item).map(Waits::medianMs).orElse(null)))
          .figure("Wait p99", item -> Times.span(of.apply(item).map(Waits::p99Ms).orElse(null)));
    }

    Builder<T> valueLost(Function<T, @Nullable ValueFates> value) {
      return figure("Value lost", item -> lost(value.apply(item)));
    }

    private static String lost(@Nullable ValueFates value) {
      if (value == null) {
        return NO_DATA;
      }
      return value.absoluteLost().signum() == 0
          ? "0"
          : value.lostAmount() + " (" + value.lostShare() + ")";
    }

    /** Adds columns only if {@code condition} holds. */
    Builder<T> when(boolean condition, UnaryOperator<Builder<T>> more) {
      return condition ? more.apply(this) : this;
    }

    Table build() {
      return new Table(
          List.copyOf(columns),
          () -> items.get().map(item -> cells.stream().map(cell -> cell.apply(item)).toList()));
    }

    private Builder<T> column(Column column, Function<T, String> cell) {
      columns.add(column);
      cells.add(cell);
      return this;
    }

    private static String spelled(@Nullable Object value) {
      if (value instanceof Instant instant) {
        return Instants.iso(instant);
      }
      if (value instanceof BigDecimal decimal) {
        return decimal.toPlainString();
      }
      return value instanceof Enum<?> constant ? Words.of(constant) : Objects.toString(value, "");
    }
  }
}
