package io.slackwater.cli;

import io.slackwater.engine.flink.FlinkEngine;
import io.slackwater.engine.sweep.SweepEngine;
import io.slackwater.job.JobSettings;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Rules;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The engine that the flags choose.
 *
 * @param witness a second engine that must agree, with {@code --engine both}
 */
record Engines(Engine main, Optional<Engine> witness) {
  private static final Key ENGINE =
      new Key(
          "engine",
          "ENGINE",
          "flink (default), sweep for many policies in one fast pass, or both to check one against the other.");
  private static final Key PARALLELISM =
      new Key("parallelism", "N", "Flink tasks for each operator. The counts stay the same.");
  private static final Key CLUSTER =
      new Key("cluster", "HOST:PORT", "Run on the Flink cluster with this REST address.");

  static final List<Key> KEYS = List.of(ENGINE, PARALLELISM, CLUSTER);

  private static final int MOST_EMBEDDED_TASKS = 16;

  private enum Choice {
    FLINK,
    SWEEP,
    BOTH
  }

  static Engines of(Settings settings, Experiment experiment) {
    boolean flinkRules = experiment.rules() == Rules.FLINK;
    Choice choice =
        settings.choice(ENGINE, Choice.class).orElse(flinkRules ? Choice.FLINK : Choice.SWEEP);
    if (!flinkRules && choice != Choice.SWEEP) {
      throw settings.problem(
          ENGINE,
          "a DataStream job cannot follow "
              + Words.of(experiment.rules())
              + " rules. Use --engine sweep.");
    }
    if (choice != Choice.FLINK) {
      SweepEngine.requireSupport(experiment.windows());
    }
    if (choice == Choice.SWEEP && settings.has(CLUSTER)) {
      throw settings.problem(
          CLUSTER, "the sweep runs in this process. Drop it, or use --engine flink.");
    }
    return switch (choice) {
      case FLINK -> new Engines(flink(settings), Optional.empty());
      case SWEEP -> new Engines(new SweepEngine(), Optional.empty());
      case BOTH -> new Engines(flink(settings), Optional.of(new SweepEngine()));
    };
  }

  /**
   * Runs the witness if there is one, reports what {@code check} finds, and says whether they
   * agree.
   */
  boolean agree(Function<Engine, Optional<String>> check, Consumer<String> notices) {
    if (witness.isEmpty()) {
      return true;
    }
    Optional<String> disagreement = check.apply(witness.get());
    notices.accept(disagreement.orElse("The Flink and sweep engines agree."));
    return disagreement.isEmpty();
  }

  private static Engine flink(Settings settings) {
    // A job file's parallelism is sized for its cluster, and changes no count.
    int parallelism = settings.number(PARALLELISM, 1, JobSettings.MOST_TASKS).orElse(1L).intValue();
    return settings
        .read(CLUSTER, address -> onCluster(address, parallelism))
        .orElseGet(() -> FlinkEngine.embedded(Math.min(parallelism, MOST_EMBEDDED_TASKS)));
  }

  private static Engine onCluster(String address, int parallelism) {
    Matcher parts =
        Pattern.compile("(?:http://)?([\\w.-]+|\\[[\\p{XDigit}:]+]):(\\d{1,5})/?").matcher(address);
    int port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
    if (port < 1 || port > 65_535) {
      throw new BadInputException(
          Printable.quoted(address) + " is not HOST:PORT. Try localhost:8081.");
    }
    return FlinkEngine.onCluster(parts.group(1), port, parallelism);
  }
}
