package io.slackwater.engine.flink;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Words;
import io.slackwater.replay.Engine;
import io.slackwater.replay.Experiment;
import io.slackwater.replay.Outcome;
import io.slackwater.replay.Playback;
import io.slackwater.replay.Survey;
import io.slackwater.replay.Surveyed;
import io.slackwater.tape.Tape;
import java.util.List;

/** Replays a tape through a real Flink job. Every count is of what its operators emitted. */
public final class FlinkEngine implements Engine {
  /** Each policy costs the job its own operators, threads and state. */
  public static final int MOST_POLICIES = 200;

  private final Cluster cluster;
  private final int parallelism;

  private FlinkEngine(Cluster cluster, int parallelism) {
    this.cluster = cluster;
    this.parallelism = parallelism;
  }

  public static FlinkEngine embedded(int parallelism) {
    return new FlinkEngine(new Cluster.Embedded(), parallelism);
  }

  /** Runs on the session cluster with this REST address. */
  public static FlinkEngine onCluster(String host, int port, int parallelism) {
    return new FlinkEngine(new Cluster.Remote(host, port), parallelism);
  }

  @Override
  public String name() {
    return "flink";
  }

  @Override
  public Surveyed<List<Outcome>> compare(Tape tape, Experiment experiment) {
    if (experiment.policies().size() > MOST_POLICIES) {
      throw new BadInputException(
          "The Flink engine takes up to %d policies, and this is %s. Use --engine sweep, which gives the same counts."
              .formatted(MOST_POLICIES, Words.number(experiment.policies().size())));
    }
    return Survey.play(
        tape,
        Tape.Ids.SKIP,
        experiment,
        survey -> {
          List<OutcomeCollector> notes =
              experiment.policies().stream()
                  .map(named -> new OutcomeCollector(named, experiment.totalsOnly()))
                  .toList();
          new ReplayJob(cluster, parallelism, experiment)
              .run(survey, true, note -> notes.get(note.policy()).add(note));
          return notes.stream().map(OutcomeCollector::outcome).toList();
        });
  }

  @Override
  public Surveyed<Playback> replay(Tape tape, Experiment experiment) {
    Experiment first = experiment.withNamedPolicies(experiment.policies().subList(0, 1));
    return Survey.play(
        tape,
        Tape.Ids.KEEP,
        first,
        survey -> {
          var notes = new PlaybackCollector(first.policy().clock(), survey.layout());
          new ReplayJob(cluster, parallelism, first).run(survey, false, notes::add);
          return notes.playback();
        });
  }
}
