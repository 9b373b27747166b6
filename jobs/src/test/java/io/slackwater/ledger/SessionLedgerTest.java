package io.slackwater.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.slackwater.event.Event;
import io.slackwater.policy.Policy;
import io.slackwater.window.Arrival;
import io.slackwater.window.Firing;
import io.slackwater.window.Measure;
import io.slackwater.window.Sessions;
import io.slackwater.window.Totals;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.operators.co.KeyedCoProcessOperator;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Test;

class SessionLedgerTest {
  @Test
  @SuppressWarnings("unchecked")
  void onlyASessionThatCanHaveSwallowedOthersSearchesThroughThoseKept() throws Exception {
    var function =
        new SessionLedger<>(
            new Sessions(Duration.ofMillis(10)),
            Policy.ofLag(Duration.ZERO).withAllowedLateness(Duration.ofDays(1)),
            Measure.<Event>countAndSum(event -> event),
            new OutputTag<>("late", Late.type(Types.POJO(Event.class))));
    try (var ledger =
        new KeyedTwoInputStreamOperatorTestHarness<
            String, Firing<Totals>, Arrival<Event>, Result<Totals>>(
            new KeyedCoProcessOperator<>(function), Firing::key, Arrival::key, Types.STRING)) {
      ledger.setup(
          Result.type(Types.POJO(Totals.class))
              .createSerializer(ledger.getExecutionConfig().getSerializerConfig()));
      ledger.open();
      var calls = new ArrayList<String>();
      MapState<Long, Revision<Totals>> state = function.latest;
      function.latest =
          (MapState<Long, Revision<Totals>>)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {MapState.class},
                  (proxy, method, arguments) -> {
                    calls.add(method.getName());
                    return method.invoke(state, arguments);
                  });

      for (long start = 0; start < 2000; start += 20) {
        ledger.processElement1(session(start, start + 10, 1), 0);
      }
      ledger.processElement1(session(20, 50, 3), 0);

      assertThat(calls)
          .filteredOn(call -> !List.of("get", "put", "remove").contains(call))
          .hasSize(2);
      assertThat(ledger.extractOutputValues())
          .filteredOn(result -> result.kind() == Kind.SUPERSEDED)
          .hasSize(2);
    }
  }

  private static Firing<Totals> session(long start, long end, long events) {
    return new Firing<>("k", start, end, new Totals(events, BigDecimal.ONE), events, end, null);
  }
}
