package io.slackwater.output;

import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.api.connector.sink2.Sink;

/** Where the job's records go. */
public interface Output {
  Sink<OutputRecord> sink(OutputKind kind);

  /** Where the records of this kind can be found, in words. */
  String placeOf(OutputKind kind);

  /** Makes ready what the sinks need, and refuses what cannot work. */
  default void prepare(Set<OutputKind> outputKinds, Consumer<String> notices) {}
}
