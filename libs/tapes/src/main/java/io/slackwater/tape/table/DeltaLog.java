package io.slackwater.tape.table;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.slackwater.message.Printable;
import io.slackwater.tape.parquet.TableColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Replays a Delta table's log, from as far back as it reaches, since that shows the order. */
final class DeltaLog {
  static final String FOLDER = "_delta_log";

  private static final Pattern COMMIT = Pattern.compile("(\\d{20})\\.json");
  private static final Pattern CHECKPOINT =
      Pattern.compile(
          "(\\d{20})\\.checkpoint(?:\\.\\d{10}\\.(\\d{10})|\\.([\\w-]{36}))?\\.(?:parquet|json)");
  private static final int NEWEST_READER = 3;

  // Deletion vectors are refused where a file has one.
  private static final Set<String> FEATURES =
      Set.of(
          "columnMapping",
          "deletionVectors",
          "timestampNtz",
          "typeWidening",
          "typeWidening-preview",
          "v2Checkpoint",
          "vacuumProtocolCheck");

  /** Not the statistics, which are most of a checkpoint. */
  private static final TableColumn ACTIONS =
      column(
          "",
          column("protocol"),
          column("metaData"),
          column("sidecar"),
          column("remove", column("path")),
          column(
              "add",
              column("path"),
              column("partitionValues"),
              column("modificationTime"),
              column("deletionVector")));

  private record Action(
      @Nullable DataFile add,
      @Nullable DataFile remove,
      @Nullable DataFile sidecar,
      @Nullable Protocol protocol,
      @Nullable Metadata metaData) {}

  private record DataFile(
      @JsonSetter(nulls = Nulls.FAIL) String path,
      @Nullable JsonNode partitionValues,
      long modificationTime,
      @Nullable JsonNode deletionVector) {}

  private record Protocol(int minReaderVersion, @Nullable List<String> readerFeatures) {}

  private record Metadata(
      @JsonSetter(nulls = Nulls.FAIL) String schemaString,
      @JsonSetter(nulls = Nulls.FAIL) List<String> partitionColumns,
      @Nullable JsonNode configuration) {}

  private record Live(DataFile file, long commit, TablePart.Order order) {}

  private final LoggedTable table;
  private final Path log;
  private final Map<String, Live> live = new LinkedHashMap<>();
  private @Nullable Protocol protocol;
  private @Nullable Metadata metadata;

  DeltaLog(LoggedTable table) {
    this.table = table;
    this.log = table.resolve(FOLDER);
  }

  List<TablePart> parts() throws IOException {
    var commits = new TreeMap<Long, String>();
    LogFiles.in(log, COMMIT)
        .forEach(name -> commits.put(Long.valueOf(name.group(1)), name.group()));
    NavigableMap<Long, List<String>> checkpoints = wholeCheckpoints();
    long newest =
        Stream.concat(commits.keySet().stream(), checkpoints.keySet().stream())
            .max(Long::compare)
            .orElse(0L);
    long missing = newest;
    while (commits.containsKey(missing)) {
      missing--;
    }
    if (missing >= 0) {
      var checkpoint = checkpoints.ceilingEntry(missing);
      if (checkpoint == null) {
        throw table.damaged("version " + missing + " is missing, and no checkpoint follows it");
      }
      restore(checkpoint.getValue());
      commits.headMap(checkpoint.getKey(), true).clear();
    }
    for (var commit : commits.entrySet()) {
      apply(actions(log.resolve(commit.getValue())), commit.getKey());
    }
    if (protocol == null || metadata == null) {
      throw table.damaged("it has no protocol, or no schema");
    }
    requireReadable(protocol);
    return parts(metadata);
  }

  private NavigableMap<Long, List<String>> wholeCheckpoints() {
    var whole = new TreeMap<Long, List<String>>();
    var parts = new HashMap<String, List<String>>();
    for (MatchResult name : LogFiles.in(log, CHECKPOINT)) {
      List<String> same =
          parts.computeIfAbsent(
              name.group(1) + name.group(2) + name.group(3), first -> new ArrayList<>());
      same.add(name.group());
      if (name.group(2) == null || same.size() == Long.parseLong(name.group(2))) {
        whole.put(Long.valueOf(name.group(1)), same);
      }
    }
    return whole;
  }

  private void restore(List<String> checkpoint) {
    var actions = new ArrayList<Action>();
    for (String name : checkpoint) {
      actions.addAll(actions(log.resolve(name)));
    }
    for (DataFile sidecar : each(actions, Action::sidecar)) {
      actions.addAll(
          actions(
              log.resolve("_sidecars")
                  .resolve(LogFiles.unescaped(sidecar.path()).replaceFirst(".*/", ""))));
    }
    follow(actions);
    // It keeps the files that were removed for a while, but not which took their place.
    var order =
        each(actions, Action::remove).isEmpty() ? TablePart.Order.INFERRED : TablePart.Order.LOST;
    var commits = new InferredCommits();
    each(actions, Action::add).stream()
        .sorted(Comparator.comparingLong(DataFile::modificationTime))
        .forEachOrdered(
            file ->
                live.put(
                    LogFiles.unescaped(file.path()),
                    new Live(file, commits.of(file.path(), file.modificationTime()), order)));
  }

  private void apply(List<Action> actions, long version) {
    follow(actions);
    var removed = new HashSet<String>();
    each(actions, Action::remove).forEach(file -> removed.add(LogFiles.unescaped(file.path())));
    var order = removed.isEmpty() ? TablePart.Order.COMMITTED : TablePart.Order.LOST;
    for (DataFile file : each(actions, Action::add)) {
      String path = LogFiles.unescaped(file.path());
      // A file that is added again, with new statistics or a deletion vector, keeps its place.
      removed.remove(path);
      live.merge(
          path,
          new Live(file, version, order),
          (before, now) -> new Live(file, before.commit(), before.order()));
    }
    removed.forEach(live::remove);
  }

  private void follow(List<Action> actions) {
    each(actions, Action::protocol).forEach(newer -> protocol = newer);
    each(actions, Action::metaData).forEach(newer -> metadata = newer);
  }

  private void requireReadable(Protocol needed) {
    if (needed.minReaderVersion() > NEWEST_READER) {
      throw table.lacking("needs a reader of version " + needed.minReaderVersion());
    }
    for (String feature : Objects.requireNonNullElse(needed.readerFeatures(), List.<String>of())) {
      if (!FEATURES.contains(feature)) {
        throw table.lacking("has the reader feature " + Printable.quoted(feature));
      }
    }
    if (live.values().stream()
        .map(each -> each.file().deletionVector())
        .anyMatch(vector -> vector != null && vector.hasNonNull("storageType"))) {
      throw table.lacking("has deletion vectors");
    }
  }

  private List<TablePart> parts(Metadata now) throws IOException {
    String mapping =
        now.configuration() == null
            ? ""
            : now.configuration().path("delta.columnMapping.mode").asText();
    List<TableColumn> columns = fields(LogFiles.JSON.readTree(now.schemaString()), mapping);
    var stored =
        TableColumn.row(
            columns.stream()
                .filter(
                    column ->
                        now.partitionColumns().stream().noneMatch(column.name()::equalsIgnoreCase))
                .toList());
    var parts = new ArrayList<TablePart>();
    live.forEach(
        (path, each) -> {
          JsonNode logged = each.file().partitionValues();
          if (logged == null) {
            throw table.damaged(Printable.quoted(path) + " has no partitionValues");
          }
          ObjectNode values = LogFiles.JSON.createObjectNode();
          columns.forEach(
              column -> values.set(column.name(), logged.get(column.storedNames().get(0))));
          parts.add(new TablePart(table.locate(path), each.commit(), each.order(), values, stored));
        });
    return parts;
  }

  private static List<TableColumn> fields(JsonNode type, String mapping) {
    if (type.has("elementType") || type.has("valueType")) {
      return fields(type.path(type.has("valueType") ? "valueType" : "elementType"), mapping);
    }
    return type.path("fields")
        .valueStream()
        .map(
            field -> {
              String name = field.path("name").asText();
              JsonNode notes = field.path("metadata");
              return new TableColumn(
                  name,
                  mapping.equals("id") ? notes.path("delta.columnMapping.id").asInt(-1) : -1,
                  List.of(
                      mapping.matches("id|name")
                          ? notes.path("delta.columnMapping.physicalName").asText(name)
                          : name),
                  fields(field.path("type"), mapping));
            })
        .toList();
  }

  private List<Action> actions(Path path) {
    return table.read(
        path,
        file ->
            file.toString().endsWith(".json")
                ? LogFiles.json(Files.newBufferedReader(file), Action.class)
                : LogFiles.parquet(file, ACTIONS, Action.class));
  }

  private static <T> List<T> each(List<Action> actions, Function<Action, @Nullable T> kind) {
    return actions.stream().flatMap(action -> Stream.ofNullable(kind.apply(action))).toList();
  }

  private static TableColumn column(String name, TableColumn... fields) {
    return new TableColumn(name, -1, List.of(name), List.of(fields));
  }
}
