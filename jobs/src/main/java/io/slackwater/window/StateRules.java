package io.slackwater.window;

import io.slackwater.message.BadInputException;
import io.slackwater.policy.Policy;
import io.slackwater.time.Durations;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/**
 * The settings that saved windows and their timers depend on. Savepoints hold this text, so its
 * spelling is a stored format.
 */
record StateRules(String text) {
  static StateRules of(WindowKind windows, Policy policy) {
    return new StateRules(
        "%s, allowed lateness %s, revisable for %s"
            .formatted(
                windows.description(),
                Durations.format(policy.allowedLateness()),
                Durations.format(policy.revisableFor())));
  }

  /** Under other rules, a window that was already forgotten could start again from zero. */
  void requireSameAs(String saved) {
    if (!text.equals(saved)) {
      throw new SuppressRestartsException(
          new BadInputException(
              "The savepoint was taken with %s, but the job now has %s. Put the windows, allowed-lateness, on-late and backfill-for back, or start without the savepoint."
                  .formatted(saved, text)));
    }
  }
}
