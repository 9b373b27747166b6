package io.slackwater.job;

import io.slackwater.ledger.Published;
import io.slackwater.policy.Policy;
import io.slackwater.window.Measure;
import io.slackwater.window.Supervision;
import io.slackwater.window.WindowKind;
import io.slackwater.window.Windowed;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.jspecify.annotations.Nullable;

/**
 * Windows and their ledger: the part of the job that production and a replay share. The caller
 * brings a stream with timestamps and watermarks, and attaches sinks to what comes out.
 *
 * @param <T> the event
 * @param <A> the aggregate
 */
public record Pipeline<T, A>(WindowKind windows, Policy policy, Measure<T, A> measure) {
  static final String DEFAULT_NAME = "slackwater";

  public Pipeline {
    windows.requireSupport(policy);
  }

  public Published<T, A> attachTo(DataStream<T> events) {
    return attachTo(events, DEFAULT_NAME);
  }

  /**
   * As {@link #attachTo(DataStream)}, for a job with several pipelines.
   *
   * @param name opens each operator's uid, so keep it from one deployment to the next
   */
  public Published<T, A> attachTo(DataStream<T> events, String name) {
    return published(windowed(events, name, null), events.getType(), name);
  }

  Windowed<T, A> windowed(DataStream<T> events, String name, @Nullable Supervision supervision) {
    return Windowed.of(events, windows, policy, measure, name + "-", supervision);
  }

  Published<T, A> published(Windowed<T, A> windowed, TypeInformation<T> eventType, String name) {
    return Published.of(windowed, eventType, windows, policy, measure, name + "-");
  }
}
