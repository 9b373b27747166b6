package io.slackwater.tape.guess;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.RoleFields;
import io.slackwater.decode.Spelling;
import io.slackwater.decode.field.DecimalMark;
import io.slackwater.decode.field.Names;
import io.slackwater.event.Role;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Notices;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.message.Suggestions;
import io.slackwater.message.Words;
import io.slackwater.tape.format.Format;
import io.slackwater.tape.format.GivenSchemas;
import io.slackwater.tape.format.InputFile;
import io.slackwater.tape.format.InputFormat;
import io.slackwater.tape.format.MessageExport;
import io.slackwater.tape.format.TapeFile;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settles, from a sample, which field fills each role. */
public final class FieldGuesser {
  /** Every event has these, or none does. */
  private static final Set<Role> ALL_OR_NONE = Set.of(Role.ARRIVAL_TIME, Role.PARTITION);

  private final List<TapeFile> files;
  private final FieldMapping given;
  private final Sample sample;
  private final Notices notices;
  private final Map<Role, String> fields = new EnumMap<>(Role.class);
  private final List<Role> awaited = new ArrayList<>();
  private FieldMapping mapping;

  private FieldGuesser(List<TapeFile> files, FieldMapping given, Notices notices) {
    this.files = files;
    this.given = given;
    this.mapping = given;
    this.notices = notices;
    this.sample = new Sample(files, new RoleFields(given));
  }

  public static ReadPlan plan(
      List<InputFile> inputs,
      FieldMapping given,
      boolean forJob,
      @Nullable InputFormat format,
      @Nullable DecimalMark mark,
      GivenSchemas schemas,
      Notices notices) {
    var files = new ArrayList<TapeFile>();
    var empty = new ArrayList<String>();
    for (InputFile input : inputs) {
      TapeFile file =
          TapeFile.open(input, format, new Format.Hints(new RoleFields(given), mark, schemas));
      if (file == null) {
        empty.add(input.name());
      } else {
        files.add(file);
      }
    }
    String nothing = Paragraphs.listed(empty) + (empty.size() == 1 ? " is empty" : " are empty");
    if (files.isEmpty()) {
      throw Paragraphs.refusal(nothing + ": there are no events to replay.");
    }
    if (!empty.isEmpty()) {
      notices.note(nothing + ".");
    }
    giveNotices(files, notices);
    FieldMapping wanted = forJob ? forOrderOnly(files, given) : given;
    return new FieldGuesser(files, wanted, notices).inMessageTerms().withDate().plan();
  }

  /** With only the roles that give records their order, and that tell who sent which. */
  private static FieldMapping forOrderOnly(List<TapeFile> files, FieldMapping given) {
    FieldMapping mapping = given;
    for (Role role :
        EnumSet.complementOf(
            EnumSet.of(Role.EVENT_TIME, Role.ARRIVAL_TIME, Role.PARTITION, Role.SOURCE, Role.ID))) {
      mapping = mapping.without(role);
    }
    FieldMapping untimed = mapping.without(Role.EVENT_TIME);
    boolean mergesByEventTime =
        files.stream().anyMatch(file -> file.isArchive() || file.input().part() != null)
            && new Sample(files, new RoleFields(untimed)).of(Role.ARRIVAL_TIME).isEmpty();
    // A table's commits give an order even if no field has an event time's name.
    boolean needsName =
        files.stream().anyMatch(TapeFile::isArchive) || given.demands(Role.EVENT_TIME);
    return mergesByEventTime
            && (needsName
                || !new Sample(files, new RoleFields(mapping)).of(Role.EVENT_TIME).isEmpty())
        ? mapping
        : untimed;
  }

  // Once each, since a folder's files are mostly alike.
  private static void giveNotices(List<TapeFile> files, Notices notices) {
    var named = new LinkedHashMap<String, List<String>>();
    for (TapeFile file : files) {
      file.dialect()
          .notices()
          .forEach(
              text ->
                  named.computeIfAbsent(text, first -> new ArrayList<>()).add(file.input().name()));
    }
    named.forEach(
        (text, names) ->
            notices.note(
                names.get(0)
                    + (names.size() > 1 ? " and " + Words.number(names.size() - 1) + " more" : "")
                    + ": "
                    + text));
  }

  /**
   * In an archive, a name that no value has may be a path into what wraps the value. If the event
   * time is such a path, so is every name of a wrapping member.
   */
  private FieldGuesser inMessageTerms() {
    List<String> envelope = files.get(0).dialect().envelope();
    boolean wraps = files.stream().anyMatch(file -> !file.dialect().envelope().isEmpty());
    boolean fromOutside = sample.of(Role.EVENT_TIME).isEmpty();
    FieldMapping renamed =
        wraps && fromOutside ? given.withUnnest(MessageExport::inMessage) : given;
    for (Role role : files.stream().anyMatch(TapeFile::isArchive) ? Role.values() : new Role[0]) {
      String name = given.named(role).orElse("");
      List<Sample.Seen> seen = sample.of(role);
      boolean ofWrapper =
          seen.isEmpty()
              ? wraps || name.equalsIgnoreCase("partition")
              : envelope.contains(name) && (fromOutside || !seen.get(0).field().equals(name));
      if (given.demands(role) && ofWrapper && !MessageExport.inMessage(name).equals(name)) {
        renamed = renamed.renamed(role, MessageExport.inMessage(name));
      }
    }
    return renamed.equals(given) ? this : new FieldGuesser(files, renamed, notices);
  }

  /** A guessed time of day is joined with its date. Where that changes a result, it only warns. */
  private FieldGuesser withDate() {
    DateAndTime pair = DateAndTime.around(sample.of(Role.EVENT_TIME), files, given);
    if (pair == null) {
      return this;
    }
    String flag = "--event-time " + Printable.quoted(pair.name());
    if (pair.foundDate() && given.named(Role.EVENT_TIME).isEmpty()) {
      notices.note("Guessed " + flag);
      return new FieldGuesser(files, given.with(Role.EVENT_TIME, pair.name()), notices);
    }
    notices.warn(
        "%s holds only a date, and %s only the time of day. To use both, give %s."
            .formatted(Printable.quoted(pair.date()), Printable.quoted(pair.time()), flag));
    return this;
  }

  /** Says that no field has the name given for a role, and which there are. */
  public static BadInputException noSuchField(
      List<TapeFile> files, FieldMapping mapping, Role role) {
    List<String> names = Sample.fieldNames(files, mapping);
    String flag = FieldMapping.keyOf(role).flag();
    String file = files.get(0).input().name();
    List<String> columns = files.get(0).dialect().columns();
    if (!columns.isEmpty() && columns.get(0).equals("1")) {
      return Paragraphs.refusal(
          "%s has no header. Give %s the number of a column, from 1 to %d."
              .formatted(file, flag, columns.size()));
    }
    String name = mapping.named(role).orElse(null);
    String problem =
        name == null
            ? file
                + ": which field is the event time? Name it with "
                + flag
                + "."
                + TimeGuesser.hint(files, mapping, names)
            : "%s has no field %s, which %s names.%s"
                .formatted(file, Printable.quoted(name), flag, Suggestions.didYouMean(name, names));
    return Paragraphs.refusal(
        problem + "\nIts fields are " + Paragraphs.listed(names) + "." + Batches.advice(names));
  }

  private void requireExtras() {
    sample
        .extras()
        .forEach(
            (name, texts) -> {
              if (texts.isEmpty()) {
                List<String> names = Sample.fieldNames(files, given);
                String problem =
                    "%s no field %s, which --where or --key names.%s"
                        .formatted(
                            sample.isWhole() ? "The tape has" : "the first records have",
                            Printable.quoted(name),
                            Suggestions.didYouMean(name, names));
                if (sample.isWhole()) {
                  throw Paragraphs.refusal(
                      problem + "\nIts fields are " + Paragraphs.listed(names) + ".");
                }
                notices.warn(problem);
              }
            });
    if (sample.records() == 0 && sample.filtered() > 0) {
      throw Paragraphs.refusal(
          "--where keeps none of %s%s."
                  .formatted(
                      sample.isWhole() ? "" : "the first ",
                      Words.count(sample.filtered(), "record"))
              + sample.extras().entrySet().stream()
                  .map(
                      each ->
                          "\n%s holds texts such as %s."
                              .formatted(
                                  Printable.quoted(each.getKey()),
                                  String.join(", ", each.getValue())))
                  .collect(joining()));
    }
  }

  private ReadPlan plan() {
    requireExtras();
    if (sample.records() == 0) {
      String name = files.size() == 1 ? files.get(0).input().name() : "The tape";
      throw sample.faults().shown().isEmpty()
          ? Paragraphs.refusal(name + " has no events.")
          : sample.faults().refusal(name + " has no readable records.", files);
    }
    for (Role role : Role.values()) {
      settle(role, sample.of(role));
    }
    String guesses =
        fields.keySet().stream()
            .filter(this::isLooseGuess)
            .map(
                role ->
                    FieldMapping.keyOf(role).flag()
                        + " "
                        + Printable.quoted(requireNonNull(fields.get(role))))
            .collect(joining(" "));
    if (!guesses.isEmpty()) {
      notices.note("Guessed " + guesses);
    }
    Batches.warning(files, mapping, fields).ifPresent(notices::warn);
    FieldMapping settled = new TimeGuesser(sample, fields, notices).settle(mapping);
    return new ReadPlan(
        files,
        settled,
        fields,
        awaited,
        Stream.of(Role.values())
            .filter(role -> given.named(role).isEmpty())
            .collect(Collectors.toSet()),
        false);
  }

  private void settle(Role role, List<Sample.Seen> seen) {
    if (seen.isEmpty()) {
      settleAbsent(role);
      return;
    }
    String field = seen.get(0).field();
    String doubt = given.named(role).isPresent() ? null : doubt(role, seen);
    if (doubt != null) {
      notices.note(
          "Leaving %s out, as %s. To use it, name it with %s."
              .formatted(Printable.quoted(field), doubt, FieldMapping.keyOf(role).flag()));
      mapping = mapping.without(role);
      return;
    }
    fields.put(role, field);
    if (given.named(role).isEmpty()) {
      mapping = mapping.with(role, field);
    }
  }

  private void settleAbsent(Role role) {
    boolean mayTurnUp =
        role != Role.EVENT_TIME
            && !ALL_OR_NONE.contains(role)
            && !sample.isWhole()
            && files.stream()
                .anyMatch(file -> mayHold(file.dialect().columns(), given.named(role).orElse("")));
    if (mayTurnUp) {
      awaited.add(role);
    } else if ((role == Role.EVENT_TIME && !given.isUntimed()) || given.demands(role)) {
      throw noSuchField(files, given, role);
    } else {
      mapping = mapping.without(role);
    }
  }

  private boolean mayHold(List<String> columns, String name) {
    String column = name.split("[.\\[]", 2)[0];
    return columns.isEmpty()
        || given.unnest().isPresent()
        || (!column.equals(name) && columns.stream().anyMatch(each -> Names.alike(each, column)));
  }

  /** Why a field that has the role's name is probably something else; null if it seems right. */
  private @Nullable String doubt(Role role, List<Sample.Seen> seen) {
    List<String> texts =
        seen.stream().filter(each -> !each.isEmpty()).map(Sample.Seen::text).toList();
    int events = given.isUntimed() ? sample.records() : sample.of(Role.EVENT_TIME).size();
    if (ALL_OR_NONE.contains(role) && texts.size() * 2 < events) {
      return "most records lack it";
    }
    if (role == Role.VALUE && !Spelling.areAmounts(texts)) {
      return "it does not hold numbers";
    }
    return null;
  }

  private boolean isLooseGuess(Role role) {
    String field = requireNonNull(fields.get(role));
    return given.named(role).isEmpty() && !field.equals(RoleFields.ownName(role));
  }
}
