package io.slackwater.tape.table;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The batches of Spark's file sink. Every tenth is compacted, and lists all the files so far. */
final class SparkSinkLog {
  static final String FOLDER = "_spark_metadata";

  private static final Pattern BATCH = Pattern.compile("(\\d{1,18})(\\.compact)?");
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  private record DataFile(
      @JsonSetter(nulls = Nulls.FAIL) String path, long modificationTime, String action) {}

  private final LoggedTable table;

  SparkSinkLog(LoggedTable table) {
    this.table = table;
  }

  List<TablePart> parts() {
    var batches = new TreeMap<Long, String>();
    LogFiles.in(table.resolve(FOLDER), BATCH)
        .forEach(name -> batches.put(Long.valueOf(name.group(1)), name.group()));
    long start =
        batches.entrySet().stream()
            .filter(it -> it.getValue().endsWith(".compact"))
            .mapToLong(Map.Entry::getKey)
            .max()
            .orElse(0);
    var live = new LinkedHashMap<String, TablePart>();
    var commits = new InferredCommits();
    for (long batch = start; !batches.isEmpty() && batch <= batches.lastKey(); batch++) {
      String name = batches.get(batch);
      if (name == null) {
        throw table.damaged("batch " + batch + " is missing");
      }
      for (DataFile file : table.read(table.resolve(FOLDER).resolve(name), this::filesOf)) {
        if ("delete".equals(file.action())) {
          live.remove(file.path());
        } else {
          Path path = table.locate(LogFiles.unescaped(file.path()));
          long commit =
              name.endsWith(".compact") ? commits.of(file.path(), file.modificationTime()) : batch;
          live.put(
              file.path(),
              new TablePart(path, commit, TablePart.Order.COMMITTED, partitionOf(path), null));
        }
      }
    }
    return List.copyOf(live.values());
  }

  private List<DataFile> filesOf(Path batch) throws IOException {
    try (BufferedReader text = Files.newBufferedReader(batch)) {
      if (!"v1".equals(text.readLine())) {
        throw table.damaged("batch " + batch.getFileName() + " does not start with v1");
      }
      return LogFiles.json(text, DataFile.class);
    }
  }

  private JsonNode partitionOf(Path file) {
    ObjectNode values = LogFiles.JSON.createObjectNode();
    for (Path folder :
        table.root().relativize(file.toAbsolutePath().normalize().resolveSibling(""))) {
      String[] pair = folder.toString().split("=", 2);
      if (pair.length == 2) {
        values.put(
            LogFiles.unescaped(pair[0]), pair[1].equals(NULL) ? null : LogFiles.unescaped(pair[1]));
      }
    }
    return values;
  }
}
