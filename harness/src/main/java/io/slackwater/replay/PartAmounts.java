package io.slackwater.replay;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.slackwater.event.Event;
import it.unimi.dsi.fastutil.longs.Long2ObjectAVLTreeMap;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;

/**
 * How much each part of a stream received, by a {@link Basis}, and how much of that needed each
 * level of waiting. Level 0 is never lost, and takes no memory.
 */
public final class PartAmounts {
  private static final int MOST_RANKED = 100;

  private final Basis basis;
  private final Map<String, Account> accounts = new HashMap<>();
  private long levels;

  /** One key, source or partition under one policy. */
  public record Part(
      String name,
      BigDecimal received,
      BigDecimal lost,
      BigDecimal share,
      @JsonIgnore long events) {
    static final Comparator<Part> WORST_FIRST =
        Comparator.comparing(Part::share)
            .thenComparing(Part::lost)
            .reversed()
            .thenComparing(Part::name);
  }

  /** The least level that is enough for every part, and a part that needs it. */
  public record Need(long level, String name, long events) {}

  private static final class Account {
    Long2ObjectAVLTreeMap<BigDecimal> byLevel = new Long2ObjectAVLTreeMap<>();
    BigDecimal received = BigDecimal.ZERO;
    long events;
  }

  public PartAmounts(Basis basis) {
    this.basis = basis;
  }

  public void add(Event event, long level) {
    Account account = accounts.computeIfAbsent(basis.partOf(event), name -> new Account());
    BigDecimal amount = basis.amountOf(event);
    account.received = account.received.add(amount);
    account.events++;
    if (level > 0) {
      addAt(account, level, amount);
    }
  }

  /** How many amounts it holds above level 0. */
  public long size() {
    return levels;
  }

  /** Moves each amount to another level, so that they take less room. */
  public void regroup(LongUnaryOperator levelOf) {
    levels = 0;
    for (Account account : accounts.values()) {
      Long2ObjectAVLTreeMap<BigDecimal> before = account.byLevel;
      account.byLevel = new Long2ObjectAVLTreeMap<>();
      before.forEach((level, amount) -> addAt(account, levelOf.applyAsLong(level), amount));
    }
  }

  /** The parts that lose the greatest share if all above this level is lost, worst first. */
  public List<Part> worstBeyond(long level) {
    return worst(
        name ->
            requireNonNull(accounts.get(name)).byLevel.tailMap(level + 1).values().stream()
                .reduce(BigDecimal.ZERO, BigDecimal::add));
  }

  /** The parts that lose the greatest share, worst first. */
  public List<Part> worst(Function<String, BigDecimal> lost) {
    return accounts.entrySet().stream()
        .map(each -> part(each.getKey(), each.getValue(), lost.apply(each.getKey())))
        .sorted(Part.WORST_FIRST)
        .limit(MOST_RANKED)
        .toList();
  }

  /** What it takes for no part to lose more than this fraction of its own. */
  public Need need(BigDecimal mostLost) {
    return accounts.entrySet().stream()
        .map(
            each ->
                new Need(
                    leastLevel(each.getValue(), mostLost), each.getKey(), each.getValue().events))
        .min(Comparator.comparingLong(Need::level).reversed().thenComparing(Need::name))
        .orElse(new Need(0, "", 0));
  }

  private void addAt(Account account, long level, BigDecimal amount) {
    BigDecimal before = account.byLevel.get(level);
    levels += before == null ? 1 : 0;
    account.byLevel.put(level, before == null ? amount : before.add(amount));
  }

  private static long leastLevel(Account account, BigDecimal mostLost) {
    BigDecimal spare = account.received.multiply(mostLost);
    long[] levels = account.byLevel.keySet().toLongArray();
    for (int i = levels.length - 1; i >= 0; i--) {
      spare = spare.subtract(account.byLevel.get(levels[i]));
      if (spare.signum() < 0) {
        return levels[i];
      }
    }
    return 0;
  }

  private static Part part(String name, Account account, BigDecimal lost) {
    BigDecimal share =
        lost.signum() == 0 ? lost : lost.divide(account.received, MathContext.DECIMAL64);
    return new Part(
        name,
        account.received.stripTrailingZeros(),
        lost.stripTrailingZeros(),
        share.stripTrailingZeros(),
        account.events);
  }
}
