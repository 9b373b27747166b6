package io.slackwater.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.InstantSource;
import java.util.Map;

/**
 * The process around a command. Tests hand in their own.
 *
 * @param colour whether standard output may be coloured
 * @param interactive whether standard error is a terminal, and so may show progress
 */
record Host(
    InputStream in,
    OutputStream out,
    PrintWriter err,
    Map<String, String> environment,
    InstantSource clock,
    boolean colour,
    boolean interactive) {
  static Host ofThisProcess() {
    Map<String, String> environment = System.getenv();
    // Java 17 cannot ask whether one stream is a terminal, so the launcher does.
    boolean capable = !"dumb".equals(environment.get("TERM"));
    return new Host(
        System.in,
        // Unlike System.out, this reports a closed pipe or a full disk.
        new FileOutputStream(FileDescriptor.out),
        new PrintWriter(
            new OutputStreamWriter(new FileOutputStream(FileDescriptor.err), UTF_8), true),
        environment,
        InstantSource.system(),
        capable
            && Boolean.getBoolean("slackwater.stdout.terminal")
            && environment.getOrDefault("NO_COLOR", "").isEmpty(),
        capable && Boolean.getBoolean("slackwater.stderr.terminal"));
  }
}
