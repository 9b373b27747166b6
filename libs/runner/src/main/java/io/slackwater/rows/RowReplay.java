package io.slackwater.rows;

import io.slackwater.finding.Terms;
import io.slackwater.tape.backlog.CatchUp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user's own query on its tapes. Several threads may each have a run going. */
public interface RowReplay extends AutoCloseable {
  /**
   * Each output when nothing is late. Ask for it first.
   *
   * @param toCome runs that will be asked for, the strictest first, which may then share work with
   *     it
   */
  List<Truth> truth(List<Trial> toCome);

  /** Hears of runs that are likely to be asked for next, which it may start on. */
  default void expect(List<Trial> toCome) {}

  RowRun run(Trial trial);

  /** How a backlog can harm each of its streams. Ask after the truth. */
  List<Exposure> exposures(CatchUp catchUp);

  /** Those of the tables that are streams. Known once there has been a run. */
  List<TimedTape> timedTapes();

  /** Complete once there has been a run. */
  List<TableSummary> tables();

  /** Known once there has been a run. */
  JobFacts facts();

  /** The one table whose lag a run replaces; null for all. */
  @Nullable String varied();

  /** Whether, in any run, a record came behind a watermark that rose as all partitions idled. */
  boolean metAnIdleJump();

  /** The words in which its advice is given. */
  Terms terms();

  @Override
  void close();
}
