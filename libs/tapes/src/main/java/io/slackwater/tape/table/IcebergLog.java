package io.slackwater.tape.table;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import io.slackwater.message.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The data files of an Iceberg table's current snapshot. */
final class IcebergLog {
  static final String FOLDER = "metadata";
  static final Pattern METADATA =
      Pattern.compile("(?:v?(\\d{1,18})(?:[-.].*)?|.*)\\.metadata\\.json(?:\\.gz)?");

  private static final int NEWEST_FORMAT = 3;
  private static final int DELETED = 2;

  @JsonNaming(PropertyNamingStrategies.KebabCaseStrategy.class)
  private record Snapshot(
      long snapshotId,
      long timestampMs,
      @Nullable String manifestList,
      @Nullable List<String> manifests,
      @Nullable JsonNode summary) {
    boolean rewritesRows() {
      return summary != null
          && (summary.path("operation").asText().equals("replace")
              || summary.path("deleted-data-files").asLong() > 0);
    }
  }

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  private record Manifest(
      @JsonSetter(nulls = Nulls.FAIL) String manifestPath,
      int partitionSpecId,
      long sequenceNumber,
      long addedSnapshotId) {}

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  private record ManifestEntry(
      int status,
      @Nullable Long snapshotId,
      @Nullable Long sequenceNumber,
      @Nullable Long fileSequenceNumber,
      @JsonSetter(nulls = Nulls.FAIL) DataFile dataFile) {}

  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  private record DataFile(
      int content,
      @JsonSetter(nulls = Nulls.FAIL) String filePath,
      @JsonSetter(nulls = Nulls.FAIL) String fileFormat,
      @JsonProperty(required = true) JsonNode partition,
      int sortOrderId,
      @Nullable String keyMetadata) {}

  private final LoggedTable table;
  private final JsonNode metadata;
  private final Map<Long, Snapshot> snapshots = new HashMap<>();

  IcebergLog(LoggedTable table, @Nullable Path version) {
    this.table = table;
    this.metadata = table.read(version == null ? currentVersion() : version, this::metadataIn);
  }

  private JsonNode metadataIn(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      JsonNode read =
          LogFiles.JSON.readTree(
              file.toString().matches(".*\\.gz(?:\\.metadata\\.json)?")
                  ? new GZIPInputStream(in)
                  : in);
      for (JsonNode each : read.path("snapshots")) {
        Snapshot snapshot = LogFiles.JSON.treeToValue(each, Snapshot.class);
        snapshots.put(snapshot.snapshotId(), snapshot);
      }
      return read;
    }
  }

  List<TablePart> parts() throws IOException {
    if (metadata.path("format-version").asInt() > NEWEST_FORMAT) {
      throw table.lacking("has format version " + metadata.path("format-version").asInt());
    }
    Snapshot current = snapshots.get(metadata.path("current-snapshot-id").asLong(-1));
    var schema = new IcebergSchema(metadata, table);
    var parts = new ArrayList<TablePart>();
    for (Manifest manifest : current == null ? List.<Manifest>of() : manifestsOf(current)) {
      for (ManifestEntry entry : avro(manifest.manifestPath(), ManifestEntry.class)) {
        if (entry.status() != DELETED) {
          requireReadable(entry.dataFile(), schema);
          parts.add(part(entry, manifest, schema));
        }
      }
    }
    return parts;
  }

  /** Only a catalog knows which of two rival versions was committed. */
  private Path currentVersion() {
    Path folder = table.resolve(FOLDER);
    var versions = new TreeMap<Long, List<String>>();
    for (MatchResult name : LogFiles.in(folder, METADATA)) {
      versions
          .computeIfAbsent(
              name.group(1) == null ? -1 : Long.parseLong(name.group(1)),
              first -> new ArrayList<>())
          .add(name.group());
    }
    Path hintFile = folder.resolve("version-hint.text");
    String hint = Files.exists(hintFile) ? table.read(hintFile, Files::readString).strip() : "";
    List<String> newest = versions.lastEntry().getValue();
    // A hint that is a number may be behind, since it is written after the commit.
    List<String> hinted =
        versions.values().stream()
            .flatMap(List::stream)
            .filter(name -> !hint.matches("\\d*") && name.startsWith(hint))
            .toList();
    if (hinted.size() == 1 && (newest.contains(hinted.get(0)) || versions.containsKey(-1L))) {
      return folder.resolve(hinted.get(0));
    }
    // Two first versions are of two tables, one of which was dropped. One with no number may be
    // any.
    if (newest.size() > 1
        || versions.getOrDefault(0L, List.of()).size() > 1
        || (versions.containsKey(-1L) && versions.size() > 1)) {
      throw table.problem(
          "has several versions that may be current. Name the one that your catalog has, such as\n  "
              + Printable.of(folder.resolve(newest.get(0)).toString()));
    }
    return folder.resolve(newest.get(0));
  }

  private List<Manifest> manifestsOf(Snapshot snapshot) {
    if (snapshot.manifestList() == null && snapshot.manifests() == null) {
      throw table.damaged("its current snapshot has no manifests");
    }
    return snapshot.manifestList() != null
        ? avro(snapshot.manifestList(), Manifest.class)
        : requireNonNull(snapshot.manifests()).stream()
            .map(path -> new Manifest(path, 0, 0, snapshot.snapshotId()))
            .toList();
  }

  private void requireReadable(DataFile file, IcebergSchema schema) {
    String format = file.fileFormat().toLowerCase(Locale.ROOT);
    if (file.content() != 0) {
      throw table.lacking(format.equals("puffin") ? "has deletion vectors" : "has delete files");
    }
    if (file.keyMetadata() != null) {
      throw table.lacking("is encrypted");
    }
    if (format.equals("avro") ? schema.hasChanged() : !format.equals("parquet")) {
      throw table.lacking(
          format.equals("avro")
              ? "has Avro files and a schema that has changed"
              : "has files in the format " + Printable.quoted(format));
    }
  }

  private TablePart part(ManifestEntry entry, Manifest manifest, IcebergSchema schema) {
    DataFile file = entry.dataFile();
    Snapshot added =
        snapshots.get(Objects.requireNonNullElse(entry.snapshotId(), manifest.addedSnapshotId()));
    long sequence = Objects.requireNonNullElse(entry.sequenceNumber(), manifest.sequenceNumber());
    // Format 1 has no sequence numbers. Its commits go by their times, and before any that has one.
    long commit =
        sequence > 0 ? sequence : Long.MIN_VALUE + (added == null ? 0 : added.timestampMs());
    boolean lost =
        file.sortOrderId() > 0
            || Objects.requireNonNullElse(entry.fileSequenceNumber(), sequence) > sequence
            || (added == null ? sequence == 0 : added.rewritesRows());
    return new TablePart(
        table.locate(file.filePath()),
        commit,
        lost ? TablePart.Order.LOST : TablePart.Order.COMMITTED,
        schema.valuesOf(file.partition(), manifest.partitionSpecId()),
        schema.row);
  }

  private <T> List<T> avro(String logged, Class<T> type) {
    return table.read(table.locate(logged), file -> LogFiles.avro(file, type));
  }
}
