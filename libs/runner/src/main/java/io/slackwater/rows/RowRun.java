package io.slackwater.rows;

import io.slackwater.tape.backlog.Course;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one run gave.
 *
 * @param traced the true rows, each with the late and followed records that are part of it; null if
 *     there are none. For a backlog, they are the true rows in its order
 * @param state the entries and timers that the job held, at even steps; empty unless it was weighed
 * @param course null for a live run
 */
public record RowRun(
    List<OutputRows> outputs,
    @Nullable List<OutputRows> traced,
    Lateness lateness,
    List<Long> state,
    @Nullable Course course) {}
