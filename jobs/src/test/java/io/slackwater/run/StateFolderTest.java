package io.slackwater.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slackwater.job.JobSettings;
import io.slackwater.message.BadInputException;
import io.slackwater.testbed.Rig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.apache.flink.api.common.JobID;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class StateFolderTest {
  @TempDir Path root;

  @Test
  void theLastRunThatSavedAnythingIsNewestWhateverItsIdsAndFileTimes() throws IOException {
    try (StateFolder folder = lock()) {
      var crashed = new JobID();
      folder.begin(crashed);
      save(crashed + "/chk-900", 900, 3);
      var afresh = new JobID();
      folder.begin(afresh);
      save(afresh + "/chk-9", 9, 2);
      Path newest =
          save("savepoint-" + afresh.toHexString().substring(0, 6) + "-0123456789ab", 10, 1);
      folder.begin(new JobID());

      assertThat(folder.newest()).map(SavedState::folder).contains(newest);
    }
  }

  @Test
  void unlistedStateCountsWhereItsIdAndItsTimeAgreeAndIsOtherwiseTheUsersChoice()
      throws IOException {
    try (StateFolder folder = lock()) {
      save(new JobID() + "/chk-5", 5, 1);
      Path savepoint = save("savepoint-abcdef-0123456789ab", 8, 2);
      assertThat(folder.newest()).map(SavedState::folder).contains(savepoint);

      Path touched = save(new JobID() + "/chk-3", 3, 3);
      assertThatThrownBy(folder::newest)
          .isInstanceOf(BadInputException.class)
          .hasMessageContainingAll(savepoint.toString(), touched.toString(), "--from-savepoint");

      folder.begin(new JobID());
      assertThatThrownBy(folder::newest)
          .as("after a run that saved nothing")
          .hasMessageContaining("not clear");

      var afresh = new JobID();
      folder.begin(afresh);
      Path newest = save(afresh + "/chk-1", 1, 0);
      assertThat(folder.newest()).map(SavedState::folder).contains(newest);
    }
  }

  @Test
  void removingCheckpointsLeavesSavepointsThePresentRunAndAClusters() throws IOException {
    try (StateFolder folder = lock()) {
      var present = new JobID();
      var crashed = new JobID();
      folder.begin(crashed);
      Path old = save(crashed + "/chk-5", 5, 1);
      List<Path> kept =
          List.of(
              save("savepoint-abcdef-0123456789ab", 6, 2),
              save(present + "/chk-7", 7, 3),
              save(new JobID() + "/chk-2", 2, 1));
      folder.begin(present);

      folder.removeCheckpoints(present);

      assertThat(old.getParent()).doesNotExist();
      assertThat(kept).allMatch(Files::exists);
    }
  }

  @Test
  void oldCheckpointsThatCannotBeListedDoNotStopTheJob() throws IOException {
    try (StateFolder folder = lock()) {
      FileUtils.deleteDirectory(save("savepoint-abcdef-0123456789ab", 6, 2).getParent().toFile());

      assertThatCode(() -> folder.removeCheckpoints(null)).doesNotThrowAnyException();
    }
  }

  @Test
  void aListOfRunsThatCannotBeReadLeavesEveryCheckpointAndDoesNotStopTheJob() throws IOException {
    try (StateFolder folder = lock()) {
      var earlier = new JobID();
      folder.begin(earlier);
      Path old = save(earlier + "/chk-1", 1, 1);
      Files.write(old.getParent().resolveSibling("runs.txt"), new byte[] {(byte) 0xff});

      folder.removeCheckpoints(null);

      assertThat(old).exists();
    }
  }

  @Test
  void aFolderIsHeldByOneAtATime() {
    try (var unused = lock()) {
      assertThatThrownBy(this::lock).hasMessageContaining("already running");
    }
    lock().close();
  }

  @Test
  void aListOfRunsThatIsNotTextIsNamed() throws IOException {
    try (StateFolder folder = lock()) {
      Files.write(root.resolve("job/runs.txt"), new byte[] {-1});

      assertThatThrownBy(folder::newest).hasMessageContaining("runs.txt is damaged");
    }
  }

  @Test
  void aRunThatSavesNothingNeedsNoFolder() {
    assertThat(StateFolder.lockIfPossible(job())).isNull();
    assertThat(root).isEmptyDirectory();
  }

  private StateFolder lock() {
    return StateFolder.lock(job());
  }

  private JobSettings job() {
    return JobSettings.from(
        Rig.yaml(
            "{name: job, window: 1m, lag: 0, tape: t.jsonl, output: out, checkpoint-dir: '%s'}"
                .formatted(root)));
  }

  private Path save(String name, long checkpointId, long modifiedSeconds) throws IOException {
    Path state = Files.createDirectories(root.toRealPath().resolve("job").resolve(name));
    Path metadata =
        Files.write(
            state.resolve("_metadata"), ByteBuffer.allocate(16).putLong(8, checkpointId).array());
    Files.setLastModifiedTime(metadata, FileTime.from(Instant.ofEpochSecond(modifiedSeconds)));
    return state;
  }
}
