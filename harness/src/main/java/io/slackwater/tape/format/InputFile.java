package io.slackwater.tape.format;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.Suggestions;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** A file or a stream, whose bytes can be read again and again. */
public final class InputFile implements AutoCloseable {
  private static final String STANDARD_INPUT = "-";

  private final Path path;
  private final long size;
  private final @Nullable PipeCopy spool;

  private InputFile(Path path, long size, @Nullable PipeCopy spool) {
    this.path = path;
    this.size = size;
    this.spool = spool;
  }

  public static List<InputFile> all(List<Path> files, InputStream stdin) {
    if (files.isEmpty()) {
      throw new BadInputException("Name a tape, or - for standard input.");
    }
    if (Collections.frequency(files, Path.of(STANDARD_INPUT)) > 1) {
      throw new BadInputException("Standard input can be read only once, and - is named twice.");
    }
    return files.stream().map(file -> of(file, stdin)).toList();
  }

  private static InputFile of(Path path, InputStream stdin) {
    if (path.toString().equals(STANDARD_INPUT)) {
      return new InputFile(path, 0, new PipeCopy(() -> stdin));
    }
    if (Files.isDirectory(path)) {
      throw new BadInputException(
          path + " is a folder. Name the files in it: " + path.resolve("*"));
    }
    if (!Files.exists(path)) {
      throw new BadInputException(path + ": no such file." + nearestName(path));
    }
    if (!Files.isReadable(path)) {
      throw new BadInputException(path + ": permission denied.");
    }
    return Files.isRegularFile(path)
        ? new InputFile(path, path.toFile().length(), null)
        : new InputFile(path, 0, new PipeCopy(() -> new FileInputStream(path.toFile())));
  }

  /** As the user gave it. */
  public String given() {
    return path.toString();
  }

  /** As messages show it. */
  public String name() {
    return given().equals(STANDARD_INPUT) ? "stdin" : Printable.of(given());
  }

  /** 0 if it is not known. */
  public long size() {
    return size;
  }

  /** Stops at the size that the file first had, so that one still growing plays the same. */
  InputStream open() throws IOException {
    return spool != null
        ? spool.open()
        : BoundedInputStream.builder()
            .setInputStream(new FileInputStream(path.toFile()))
            .setMaxCount(size)
            .get();
  }

  RunFailedException cannotRead(IOException e) {
    return new RunFailedException("Cannot read " + name() + ": " + e.getMessage() + ".", e);
  }

  @Override
  public void close() {
    if (spool != null) {
      spool.close();
    }
  }

  private static String nearestName(Path path) {
    String[] neighbours = path.toAbsolutePath().resolveSibling("").toFile().list();
    return neighbours == null
        ? ""
        : Suggestions.didYouMean(String.valueOf(path.getFileName()), List.of(neighbours));
  }
}
