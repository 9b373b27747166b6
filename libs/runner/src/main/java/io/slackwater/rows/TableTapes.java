package io.slackwater.rows;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.slackwater.decode.FieldMapping;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.message.Suggestions;
import io.slackwater.message.Words;
import io.slackwater.settings.Settings;
import io.slackwater.settings.Variables;
import io.slackwater.tape.TapeListener;
import io.slackwater.tape.TapeMessages;
import io.slackwater.tape.format.InputFile;
import io.slackwater.tape.read.Tapes;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** Which tape stands in for which table. Each is read once. */
public final class TableTapes implements AutoCloseable {
  private final Settings settings;
  private final Map<String, List<Path>> named;
  private final List<Path> unnamed;
  private final InputStream in;
  private final Variables variables;
  private final TapeListener listener;
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final Map<List<Path>, PendingTape> read = new HashMap<>();

  /** {@code unnamed} is the tape of the one table that {@code --table} does not name, if any. */
  public TableTapes(
      Settings settings,
      List<Path> unnamed,
      InputStream in,
      Variables variables,
      TapeListener listener) {
    this.settings = settings;
    this.named = settings.namedPaths(ReplayKeys.TABLE);
    this.unnamed = unnamed;
    this.in = in;
    this.variables = variables;
    this.listener = listener;
  }

  public List<Path> files() {
    return Stream.concat(named.values().stream().flatMap(List::stream), unnamed.stream()).toList();
  }

  /** Those that {@code --table} gives. */
  public Set<String> names() {
    return named.keySet();
  }

  /** Makes one tape of two that name the same source. */
  public void join(String name, String other) {
    named.merge(
        name,
        requireNonNull(named.remove(other)),
        (own, more) -> Stream.concat(own.stream(), more.stream()).toList());
  }

  public boolean hasUnnamed() {
    return !unnamed.isEmpty();
  }

  /**
   * Only a stream has arrival times and partitions, so the flags for those do not apply to another
   * file.
   */
  public Optional<TapeMessages> of(String table, boolean isStream) {
    return pending(table, isStream).map(PendingTape::await);
  }

  /** As {@link #of}, without waiting for the records. */
  public Optional<TapeMessages.Values> valuesOf(String table, boolean isStream) {
    return pending(table, isStream).map(PendingTape::values);
  }

  private Optional<PendingTape> pending(String table, boolean isStream) {
    List<Path> files = named.getOrDefault(table, unnamed);
    Settings own = isStream ? settings : settings.without(FieldMapping.KEYS);
    return files.isEmpty() ? Optional.empty() : Optional.of(start(files, own));
  }

  /** Starts to read every tape, as a stream, before a query needs it. */
  public void readAhead() {
    Stream.concat(Stream.of(unnamed), named.values().stream())
        .filter(files -> !files.isEmpty())
        .forEach(files -> start(files, settings));
  }

  private PendingTape start(List<Path> files, Settings own) {
    return read.computeIfAbsent(
        files,
        first ->
            new PendingTape(
                (notices, opened) ->
                    Tapes.forJob(InputFile.all(files, in), own, variables, notices, opened),
                thread,
                listener));
  }

  /** Requires a tape for each of these tables, and for no other. */
  public void requireFor(Set<String> tables) {
    for (String name : named.keySet()) {
      if (!tables.contains(name)) {
        throw settings.problem(ReplayKeys.TABLE, noSuchTable(name, tables));
      }
    }
    List<String> others = tables.stream().filter(table -> !named.containsKey(table)).toList();
    if (others.size() > (unnamed.isEmpty() ? 0 : 1)) {
      throw Paragraphs.refusal(
          "Each table that the job reads needs a tape of its own. Add "
              + others.stream()
                  .map(table -> "--table " + Words.forShell(Printable.of(table) + "=TAPE"))
                  .collect(joining(" ")));
    }
    if (others.isEmpty() && !unnamed.isEmpty()) {
      throw Paragraphs.refusal(
          "No table is left for "
              + unnamed.get(0)
              + ". Leave it out, or name its table with --table.");
    }
  }

  public static String noSuchTable(String name, Collection<String> tables) {
    return "the script reads no table %s.%s It reads %s."
        .formatted(
            Printable.quoted(name),
            Suggestions.didYouMean(name, tables),
            Paragraphs.listed(tables));
  }

  @Override
  public void close() {
    thread.shutdownNow();
    read.values().forEach(PendingTape::close);
  }
}
