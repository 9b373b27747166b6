package io.slackwater.analysis.doctor;

import static java.util.Objects.requireNonNull;

import io.slackwater.event.Event;
import io.slackwater.policy.Policy;
import io.slackwater.time.Instants;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.mutable.MutableLong;
import org.jspecify.annotations.Nullable;

/** How far time would have got without the events that are stamped ahead. */
final class BelievedTime {
  private final Policy policy;
  private final boolean waitsForAll;
  private final Map<String, MutableLong> greatest = new HashMap<>();
  private final @Nullable MutableLong only;

  BelievedTime(DelayProfile profile) {
    this.policy = profile.policy();
    this.waitsForAll = profile.waitsForPartitions();
    boolean apart = profile.experiment().rules().windowsEachPartitionApart();
    profile.channels().forEach(name -> greatest.put(name, new MutableLong(Instants.NONE)));
    this.only = waitsForAll || apart ? null : greatest.values().iterator().next();
  }

  void add(Event event) {
    MutableLong own = of(event);
    own.setValue(Math.max(own.longValue(), event.eventTimeMillis()));
  }

  /** Whether the event would have been lost anyway. A partition that went idle may hide that. */
  boolean loses(ObservedEvent observed) {
    long frontierMillis =
        waitsForAll
            ? greatest.values().stream().mapToLong(MutableLong::longValue).min().orElseThrow()
            : of(observed.event()).longValue();
    return frontierMillis
        >= observed.worst().endMillis()
            + observed.step().lagMillis()
            + policy.revisableFor().toMillis();
  }

  private MutableLong of(Event event) {
    return only != null ? only : requireNonNull(greatest.get(event.partition()));
  }
}
