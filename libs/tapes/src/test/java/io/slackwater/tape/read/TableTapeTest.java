package io.slackwater.tape.read;

import static io.slackwater.tape.read.Played.T;
import static io.slackwater.tape.read.Played.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slackwater.event.Event;
import io.slackwater.message.BadInputException;
import io.slackwater.testbed.Messages;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that deltalake and pyiceberg wrote elsewhere, by resources/tables/write.py. */
final class TableTapeTest {
  private static final List<String> IN_COMMIT_ORDER =
      List.of("a@0", "b b@1", "a@4", "b b@5", "a@10", "b b@11", "a@12", "a@2", "b b@20");

  @TempDir Path folder;

  private Path copyOf(String table) throws IOException {
    PathUtils.copyDirectory(Path.of("src/test/resources/tables", table), folder.resolve(table));
    return folder.resolve(table);
  }

  private static Path commit(Path delta, int version) {
    return delta.resolve("_delta_log/%020d.json".formatted(version));
  }

  private Path deltaBeforeItsCompaction() throws IOException {
    Path delta = copyOf("delta");
    Files.delete(commit(delta, 3));
    return delta;
  }

  private static List<String> rows(Played played) {
    return played.each(event -> event.key() + "@" + (event.eventTimeMillis() - T) / 1000);
  }

  private Path write(String name, String... lines) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), json(String.join("\n", lines)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "_delta_log/00000000000000000000.json | {'add':{}} | \"add.path\" is missing",
        "_delta_log/00000000000000000000.json | {'add': | it has broken JSON",
        "_delta_log/00000000000000000000.json | 7 | it has an entry that is no object",
        "metadata/v1.metadata.json | {'snapshots':[{'manifests':7}]} | \"manifests\" is missing",
        "metadata/v1.metadata.json | {'snapshots':[null]} | a part of it is missing"
      })
  void aDamagedLogIsRefusedWithItsFileAndItsFault(String name, String text, String fault)
      throws IOException {
    Path file = write(name, text);

    assertThatThrownBy(() -> Played.of(folder))
        .hasMessageContaining("in " + file.getFileName() + ", " + fault);
  }

  @Test
  void aDeltaTableIsItsCommitsInOrderWithItsPartitionsAsFields() throws IOException {
    Played played = Played.of(deltaBeforeItsCompaction());

    assertThat(rows(played)).isEqualTo(IN_COMMIT_ORDER);
    assertThat(played.notices()).doesNotContain("Warning");
  }

  @Test
  void aCompactedTableHasEachRowOnceAndCannotShowLatenessWithoutArrivalTimes() throws IOException {
    Path delta = copyOf("delta");

    Played played = Played.of(delta);

    assertThat(rows(played)).containsExactlyInAnyOrderElementsOf(IN_COMMIT_ORDER);
    assertThat(played.notices()).contains("cannot show lateness");
    assertThat(Played.of(delta, "arrival-time", "ts").notices()).doesNotContain("cannot show");
  }

  @Test
  void aCheckpointStandsForTheCommitsThatAreGoneAndAGapIsRefused() throws IOException {
    Path delta = deltaBeforeItsCompaction();
    Files.delete(commit(delta, 0));
    Files.delete(commit(delta, 1));

    Played played = Played.of(delta);

    assertThat(rows(played)).isEqualTo(IN_COMMIT_ORDER);
    assertThat(played.notices()).contains("no longer has the commits");
    Files.writeString(commit(delta, 4), "{}");
    assertThatThrownBy(() -> Played.of(delta)).hasMessageContaining("version 3 is missing");
  }

  @Test
  void aFolderInsideOrAroundATableFollowsItsLogToo() throws IOException {
    Path delta = copyOf("delta");

    assertThat(rows(Played.of(folder))).hasSize(9);
    assertThat(rows(Played.of(delta.resolve("key=a")))).hasSize(5);
    try (Stream<Path> files = Files.list(delta.resolve("key=a"))) {
      assertThat(rows(Played.of(files.toList(), new byte[0]))).hasSize(5);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'protocol':{'minReaderVersion':4}}                              | needs a reader of version 4
      {'protocol':{'minReaderVersion':3,'readerFeatures':['future']}}  | has the reader feature "future"
      {'add':{'path':'x','deletionVector':{'storageType':'u'}}}        | has deletion vectors
      """)
  void whatADeltaTableNeedsAndWeLackIsNamedWithALineThatExportsIt(String action, String lack)
      throws IOException {
    Path delta = copyOf("delta");
    Files.writeString(commit(delta, 4), json(action));

    assertThatThrownBy(() -> Played.of(delta))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(lack, "spark.read.format(\"delta\")");
  }

  @Test
  void aFileThatTheLogListsMustBeThere() throws IOException {
    Path delta = copyOf("delta");
    PathUtils.deleteDirectory(delta.resolve("key=a"));

    assertThatThrownBy(() -> Played.of(delta)).hasMessageContainingAll("key=a", "which is missing");
  }

  @Test
  void anIcebergTableIsItsCurrentSnapshotUnderItsCurrentNames() throws IOException {
    Played played = Played.of(copyOf("iceberg"), "key", "key,value");

    assertThat(played.each(Event::key))
        .isEqualTo(
            IN_COMMIT_ORDER.stream()
                .map(row -> json("['" + row.replace("@", "','") + "']"))
                .toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"00007-rival.metadata.json", "final.metadata.json"})
  void ofRivalIcebergVersionsOneMustBeNamed(String name) throws IOException {
    Path iceberg = copyOf("iceberg");
    Path rival = iceberg.resolve("metadata").resolve(name);
    try (var first = Files.newDirectoryStream(rival.getParent(), "00002-*")) {
      Files.copy(first.iterator().next(), rival);
    }

    assertThatThrownBy(() -> Played.of(iceberg)).hasMessageContaining("several versions");
    assertThat(rows(Played.of(rival))).isEqualTo(IN_COMMIT_ORDER.subList(0, 4));
  }

  @Test
  void aSparkSinkIsTheFilesOfItsBatchesInTheirOrder() throws IOException {
    String added = "{'path':'s3a://bucket/out/key=%s.json','modificationTime':%d,'action':'add'}";
    List<String> names = List.of("b/part-0-z", "b/part-0-y", "a/part-0-x", "a/part-0-uncommitted");
    for (int i = 0; i < names.size(); i++) {
      write("key=" + names.get(i) + ".json", "{'ts':" + (T + 1000L * i) + "}");
    }
    write(
        "_spark_metadata/9.compact",
        "v1",
        added.formatted(names.get(0), 1),
        added.formatted(names.get(1), 2));
    write("_spark_metadata/10", "v1", added.formatted(names.get(2), 3));

    assertThat(rows(Played.of(folder))).containsExactly("b@0", "b@1", "a@2");
  }

  @ParameterizedTest
  @CsvSource({".hoodie/hoodie.properties, hudi", "schema/schema-0, paimon"})
  void aTableThatKeepsVersionsOfItsRowsIsNeverReadAsFiles(String mark, String format)
      throws IOException {
    write("table/" + mark, "");
    write("table/day=1/part.json", "{'ts':" + T + "}");

    for (String named : List.of("", "table", "table/day=1")) {
      assertThatThrownBy(() -> Played.of(folder.resolve(named)))
          .hasMessageContaining("spark.read.format(\"" + format + "\")");
    }
  }

  @Test
  void theFoldersOfEventHubsCaptureGiveThePartition() throws IOException {
    Schema schema =
        Messages.schema(
            "{'type':'record','name':'EventData','fields':[{'name':'SequenceNumber','type':'long'},{'name':'Offset','type':'string'},{'name':'EnqueuedTimeUtc','type':'string'},{'name':'Body','type':'bytes'}]}");
    for (int partition = 0; partition < 2; partition++) {
      Path file = write("space/hub/" + partition + "/2026/01/01/00/00/15.avro");
      try (var writer =
          new DataFileWriter<>(new GenericDatumWriter<>()).create(schema, file.toFile())) {
        writer.append(
            new GenericRecordBuilder(schema)
                .set("SequenceNumber", 0L)
                .set("Offset", "0")
                .set("EnqueuedTimeUtc", "1/1/2026 12:00:0%d AM".formatted(5 - partition))
                .set("Body", UTF_8.encode(json("{'ts':" + T + "}")))
                .build());
      }
    }

    Played played = Played.of(folder, "event-time", "Body.ts", "arrival-time", "EnqueuedTimeUtc");

    assertThat(played.each(event -> event.partition() + "@" + (event.arrivalTimeMillis() - T)))
        .containsExactly("1@4000", "0@5000");
  }
}
