package io.slackwater.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What the packaged command does when the world around it goes wrong. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class FaultsIT {
  private static final String BACKFILL = " '" + Cli.scenario("backfill") + "' ";

  @TempDir Path folder;

  @Test
  void aClosedPipeEndsItQuietly() throws Exception {
    Cli run =
        Shell.run(
            folder,
            "set -o pipefail; slackwater replay '"
                + Cli.scenario("calm")
                + "' --lag 0 --engine sweep | head -n 1",
            "");

    assertThat(run)
        .isEqualTo(
            new Cli(
                0, "With lag 0s and 10s windows: 19,977 accepted, 0 corrected, 23 late.\n", ""));
  }

  @Test
  void aFullDiskIsAFailedRun() throws Exception {
    Cli run = Shell.run(folder, "slackwater compare" + BACKFILL + "--engine sweep > /dev/full", "");

    assertThat(run.exit()).isEqualTo(3);
    assertThat(run.err()).startsWith("Cannot write to standard output").hasLineCount(1);
  }

  @Test
  void aMillionKeysAndSourcesFitTheSweepAndAreRefusedByFlinkIn128Megabytes() throws Exception {
    Cli.run(
        "generate --events 1500000 --rate 100000 --keys 100000000 --sources 1000000 --output",
        folder.resolve("t.csv"));

    Cli sweep =
        Shell.run(
            folder, "slackwater compare t.csv --window 1h --lag 1s --engine sweep", "-Xmx128m");
    Cli flink = Shell.run(folder, "slackwater compare t.csv --window 1h --lag 1s", "-Xmx128m");

    assertThat(sweep.out())
        .as(sweep.err())
        .startsWith("With lag 1s, none of 1,500,000 events is late.");
    assertThat(sweep.err()).contains("100,000 feeds");
    assertThat(flink.exit()).isEqualTo(2);
    assertThat(flink.err()).contains("-Xmx", "--engine sweep").doesNotContain("\tat ");
  }

  @Test
  void flinkListensOnLoopbackOnlyAndASignalLeavesNothingBehind() throws Exception {
    Cli.run("generate --events 500000 --rate 1000 --output", folder.resolve("t.csv"));
    Process process =
        Shell.prepare(
                folder,
                "exec slackwater compare t.csv --window 1m --lag 0..99s:1s --verbose --report r.html",
                "")
            .start();
    try (BufferedReader log = process.errorReader(UTF_8)) {
      assertThat(log.lines().anyMatch(line -> line.contains("Collect sink server established")))
          .isTrue();

      assertThat(listeningAddresses(process.pid()))
          .isNotEmpty()
          .allMatch(address -> address.endsWith("0100007F"));
      process.toHandle().destroy();
      log.transferTo(Writer.nullWriter());
      assertThat(process.waitFor()).isEqualTo(143);
    } finally {
      process.destroyForcibly();
    }

    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("t.csv", "tmp");
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
  }

  /** In the kernel's spelling, where 127.0.0.1 is 0100007F. */
  private static List<String> listeningAddresses(long pid) throws IOException {
    Path process = Path.of("/proc/" + pid);
    var sockets = new HashSet<String>();
    for (File descriptor : process.resolve("fd").toFile().listFiles()) {
      try {
        sockets.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException e) {
        // It was closed after the listing.
      }
    }
    var rows = new ArrayList<String>();
    for (Path table : List.of(process.resolve("net/tcp"), process.resolve("net/tcp6"))) {
      rows.addAll(Files.exists(table) ? Files.readAllLines(table) : List.of());
    }
    String listening = "0A";
    return rows.stream()
        .map(row -> row.strip().split("\\s+", -1))
        .filter(
            cells -> cells[3].equals(listening) && sockets.contains("socket:[" + cells[9] + "]"))
        .map(cells -> cells[1].substring(0, cells[1].indexOf(':')))
        .toList();
  }
}
