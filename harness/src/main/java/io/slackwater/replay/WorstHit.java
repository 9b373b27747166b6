package io.slackwater.replay;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.slackwater.event.Event;
import io.slackwater.event.Role;
import io.slackwater.message.Words;
import io.slackwater.tape.Layout;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Who had the most late events, worst first. JSON leaves out the events that have no name. */
@JsonPropertyOrder({"keys", "sources", "partitions"})
public record WorstHit(@JsonIgnore Map<Group, List<Loss>> groups) {
  public static final WorstHit NOBODY = of(group -> List.of());
  private static final int MOST_SHOWN = 10;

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
    return new WorstHit(Stream.of(Group.values()).collect(toMap(group -> group, losses)));
  }

  /** Enough of the worst to show, with or without the one that has no name. */
  public static List<Loss> worstOf(Stream<Loss> losses) {
    return losses
        .sorted(Comparator.comparingLong(Loss::late).reversed().thenComparing(Loss::name))
        .limit(MOST_SHOWN + 1)
        .toList();
  }

  /** For people, with "(no source)" and the like. It is empty if the tape lacks the field. */
  public List<Loss> in(Group group, Layout layout) {
    String nobody = "(no " + Words.of(group) + ")";
    return requireNonNull(groups.get(group)).stream()
        .filter(loss -> layout.has(Role.valueOf(group.name())))
        .map(loss -> loss.name().isEmpty() ? new Loss(nobody, loss.late()) : loss)
        .limit(MOST_SHOWN)
        .toList();
  }

  @JsonProperty
  public List<Loss> keys() {
    return named(Group.KEY);
  }

  @JsonProperty
  public List<Loss> sources() {
    return named(Group.SOURCE);
  }

  @JsonProperty
  public List<Loss> partitions() {
    return named(Group.PARTITION);
  }

  private List<Loss> named(Group group) {
    return requireNonNull(groups.get(group)).stream()
        .filter(loss -> !loss.name().isEmpty())
        .limit(MOST_SHOWN)
        .toList();
  }
}
