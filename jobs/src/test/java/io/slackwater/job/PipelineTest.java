package io.slackwater.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.event.Event;
import io.slackwater.policy.Policy;
import io.slackwater.window.Measure;
import io.slackwater.window.Tumbling;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.junit.jupiter.api.Test;

class PipelineTest {
  /** An autoscaler raises a deployed job's parallelism without building its graph again. */
  @Test
  void aJobBuiltForOneTaskStillShufflesByKey() {
    StreamNode gate =
        graph().stream()
            .filter(node -> "slackwater-gate".equals(node.getTransformationUID()))
            .findFirst()
            .orElseThrow();

    assertThat(gate.getInEdges())
        .map(StreamEdge::getPartitioner)
        .map(Object::toString)
        .containsExactly("HASH");
  }

  @Test
  void theStatefulOperatorsKeepTheirUids() {
    assertThat(graph())
        .map(StreamNode::getTransformationUID)
        .contains("slackwater-gate", "slackwater-windows", "slackwater-ledger");
  }

  private static Collection<StreamNode> graph() {
    var environment = StreamExecutionEnvironment.createLocalEnvironment(1);
    DataStream<Event> events = environment.fromData(List.of(), Types.POJO(Event.class));
    new Pipeline<>(
            Tumbling.of(Duration.ofMinutes(1)),
            Policy.ofLag(Duration.ZERO),
            Measure.<Event>countAndSum(event -> event))
        .attachTo(events)
        .results()
        .sinkTo(new DiscardingSink<>());
    return environment.getStreamGraph().getStreamNodes();
  }
}
