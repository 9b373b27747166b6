package io.slackwater.io;

import io.slackwater.event.KafkaMessage;
import io.slackwater.policy.Policy;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets events through, turns unreadable records into dead letters, and counts tombstones. */
public final class Intake extends ProcessFunction<Incoming, Incoming> {
  /** Holds {@code slackwater.dead-letter/1}. */
  public static final OutputTag<OutputRecord> DEAD_LETTERS =
      new OutputTag<>("dead-letters", TypeInformation.of(OutputRecord.class));

  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(Intake.class);
  private static final int SUSPICIOUS_RUN = 100;

  private final boolean guardsAgainstFuture;
  private transient Counter rejected;
  private transient Counter tombstones;
  private transient LongCounter readTally;
  private transient LongCounter rejectedTally;
  private transient long eventsWithOneTime;

  public Intake(Policy policy) {
    guardsAgainstFuture = policy.partitioning().maxAhead() != null;
  }

  @Override
  public void open(OpenContext context) {
    MetricGroup metrics = getRuntimeContext().getMetricGroup().addGroup("slackwater");
    rejected = metrics.counter("rejected");
    tombstones = metrics.counter("tombstones");
    readTally = Tally.READ.in(getRuntimeContext());
    rejectedTally = Tally.REJECTED.in(getRuntimeContext());
  }

  @Override
  public void processElement(Incoming incoming, Context context, Collector<Incoming> out) {
    String reason = incoming.rejection();
    if (incoming.isEvent()) {
      readTally.add(1);
      watchArrivalTime(incoming);
      out.collect(incoming);
    } else if (reason == null) {
      tombstones.inc();
    } else {
      rejected.inc();
      rejectedTally.add(1);
      context.output(DEAD_LETTERS, deadLetter(incoming.message(), reason));
    }
  }

  private void watchArrivalTime(Incoming event) {
    if (!guardsAgainstFuture || eventsWithOneTime == SUSPICIOUS_RUN) {
      return;
    }
    eventsWithOneTime =
        event.arrivalTimeMillis() == event.eventTimeMillis() ? eventsWithOneTime + 1 : 0;
    if (eventsWithOneTime == SUSPICIOUS_RUN) {
      LOG.warn(
          "max-ahead guards nothing: for {} events in a row the arrival time was the event time again."
              + " Map arrival-time to a field, or give the topic message.timestamp.type=LogAppendTime.",
          SUSPICIOUS_RUN);
    }
  }

  private static OutputRecord deadLetter(KafkaMessage message, String reason) {
    JsonText.Fields fields =
        json -> {
          json.writeStringField("schema", "slackwater.dead-letter/1");
          json.writeStringField("reason", reason);
        };
    return new OutputRecord(
        JsonText.object(json -> Originals.writePlace(json, message)),
        Originals.after(fields, message));
  }
}
