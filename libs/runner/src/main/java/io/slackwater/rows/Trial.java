package io.slackwater.rows;

import io.slackwater.tape.backlog.CatchUp;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a run departs from the job as it is written.
 *
 * @param lag for every table that varies; null for their own
 * @param changes by table
 * @param followed a record whose whole story is wanted
 * @param catchUp how the tapes are read as a backlog; null for live
 * @param weighsState whether to count what the job holds as it goes
 */
public record Trial(
    @Nullable Duration lag,
    Map<String, Change> changes,
    @Nullable TapeRecord followed,
    @Nullable CatchUp catchUp,
    boolean weighsState) {
  /**
   * A change to one table's watermark.
   *
   * @param idleTimeout zero for none; null for its own
   * @param capped whether a time from the future counts as the present
   * @param inSource whether a watermark that is assigned after the source is kept for each
   *     partition
   */
  public record Change(
      @Nullable Duration lag, @Nullable Duration idleTimeout, boolean capped, boolean inSource) {
    public static final Change NONE = new Change(null, null, false, false);

    public static Change ofLag(Duration lag) {
      return new Change(lag, null, false, false);
    }

    public static Change ofIdleTimeout(Duration timeout) {
      return new Change(null, timeout, false, false);
    }
  }

  public static Trial ofLag(@Nullable Duration lag) {
    return following(lag, null);
  }

  public static Trial following(@Nullable Duration lag, @Nullable TapeRecord followed) {
    return new Trial(lag, Map.of(), followed, null, false);
  }

  public Trial with(Map<String, Change> others) {
    return new Trial(lag, others, followed, catchUp, weighsState);
  }

  /** The same with its state weighed, live or as a backlog. */
  public Trial weighed(@Nullable CatchUp reading) {
    return new Trial(lag, changes, followed, reading, true);
  }

  public Change changeOf(String table, boolean varies) {
    Change own = changes.getOrDefault(table, Change.NONE);
    return own.lag() == null && varies
        ? new Change(lag, own.idleTimeout(), own.capped(), own.inSource())
        : own;
  }

  /** The lag of each of these tables in this run, if it has a fixed one. */
  public Map<String, Long> lagsOf(List<TableSummary> tables, @Nullable String varied) {
    var lags = new HashMap<String, Long>();
    for (TableSummary table : tables) {
      Optional.ofNullable(
              changeOf(table.name(), varied == null || varied.equals(table.name())).lag())
          .map(Duration::toMillis)
          .or(() -> Optional.ofNullable(table.lagMs()))
          .ifPresent(millis -> lags.put(table.name(), millis));
    }
    return lags;
  }
}
