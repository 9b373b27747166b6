package io.slackwater.replay;

import io.slackwater.event.Event;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Who had the most late events, worst first. A field that the tape lacks has an empty list. */
public record WorstHit(List<Loss> keys, List<Loss> sources, List<Loss> partitions) {
  public static final WorstHit NOBODY = new WorstHit(List.of(), List.of(), List.of());

  /** The ways to group events. */
  public enum Group {
    KEY,
    SOURCE,
    PARTITION;

    public String nameOf(Event event) {
      return switch (this) {
        case KEY -> event.key();
        case SOURCE -> event.source();
        case PARTITION -> event.partition();
      };
    }
  }

  /** How many of one key's, source's or partition's events were late. */
  public record Loss(String name, long late) {}

  public static WorstHit of(Function<Group, List<Loss>> losses) {
    return new WorstHit(
        losses.apply(Group.KEY), losses.apply(Group.SOURCE), losses.apply(Group.PARTITION));
  }

  /** The ten worst. */
  public static List<Loss> worstOf(Stream<Loss> losses) {
    return losses
        .sorted(Comparator.comparingLong(Loss::late).reversed().thenComparing(Loss::name))
        .limit(10)
        .toList();
  }
}
