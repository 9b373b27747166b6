package io.slackwater.tape.table;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.TextNode;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A folder whose log says which of its files hold its rows. */
public final class LoggedTable {
  private final TableKind kind;
  private final Path root;

  private LoggedTable(TableKind kind, Path root) {
    this.kind = kind;
    this.root = root;
  }

  /** The table whose own folder this is. */
  public static Optional<LoggedTable> at(Path folder) {
    return Stream.of(TableKind.values())
        .filter(kind -> kind.isAt(folder))
        .findFirst()
        .map(kind -> new LoggedTable(kind, folder));
  }

  /** The table that this folder is, or lies in. */
  public static Optional<LoggedTable> around(Path folder) {
    return Stream.concat(
            Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .filter(each -> absolute(folder).startsWith(absolute(each))),
            Stream.iterate(absolute(folder), Objects::nonNull, Path::getParent))
        .flatMap(each -> at(each).stream())
        .findFirst();
  }

  /** Whether the file is one version of an Iceberg table, which can be named in its place. */
  public static boolean isVersion(Path file) {
    return IcebergLog.METADATA.matcher(String.valueOf(file.getFileName())).matches();
  }

  public Path root() {
    return absolute(root);
  }

  /** Its data files that are among these files and folders, in the order of their commits. */
  public List<TablePart> parts(List<Path> named) {
    Set<Path> wanted = named.stream().map(LoggedTable::absolute).collect(toSet());
    Path version = named.size() == 1 && isVersion(named.get(0)) ? named.get(0) : null;
    boolean whole = version != null || wanted.contains(root());
    List<TablePart> parts =
        listed(version).stream()
            .filter(
                part ->
                    whole
                        || Stream.iterate(absolute(part.path()), Objects::nonNull, Path::getParent)
                            .anyMatch(wanted::contains))
            .toList();
    if (parts.isEmpty()) {
      throw problem(
          whole
              ? "has no rows."
              : "has no rows in "
                  + Printable.of(named.get(0).toString())
                  + ". Name the table's own folder.");
    }
    for (TablePart part : parts) {
      requirePresent(part.path());
    }
    // A rewritten file holds rows of any earlier commit, so none of those is known to precede it.
    long lastRewrite =
        parts.stream()
            .filter(part -> part.order() == TablePart.Order.LOST)
            .mapToLong(TablePart::commit)
            .max()
            .orElse(Long.MIN_VALUE);
    return parts.stream()
        .sorted(Comparator.comparingLong(TablePart::commit))
        .map(part -> part.at(Math.max(part.commit(), lastRewrite)))
        .toList();
  }

  private List<TablePart> listed(@Nullable Path version) {
    try {
      return switch (kind) {
        case HUDI, PAIMON -> throw lacking("keeps several versions of its rows");
        case DELTA -> new DeltaLog(this).parts();
        case ICEBERG -> new IcebergLog(this, version).parts();
        case SPARK -> new SparkSinkLog(this).parts();
      };
    } catch (BadInputException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw damaged(LogFiles.fault(e));
    }
  }

  /** Reads a file of the log with a library, which may throw anything at damaged bytes. */
  <T> T read(Path file, IOFunction<Path, T> reading) {
    String name = Printable.of(String.valueOf(file.getFileName()));
    try {
      return reading.apply(requirePresent(file));
    } catch (BadInputException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw damaged("in " + name + ", " + LogFiles.fault(e));
    } catch (OutOfMemoryError e) {
      // A damaged length asks for gigabytes.
      throw problem(
          "has a log that is too large for Java's memory, or is damaged at %s.\nTry JAVA_OPTS=-Xmx4g, or copy the whole folder again."
              .formatted(name));
    }
  }

  Path resolve(String name) {
    return root.resolve(name);
  }

  /** Where a file that the log names is now, although the folder may have been copied. */
  Path locate(String logged) {
    Path old = Path.of(logged.replaceFirst("^\\w+:(//[^/]*|(?=/))", ""));
    return IntStream.range(0, old.getNameCount())
        .mapToObj(start -> root.resolve(old.subpath(start, old.getNameCount())))
        .filter(Files::isRegularFile)
        .findFirst()
        .orElse(root.resolve(old));
  }

  private Path requirePresent(Path file) {
    if (!Files.isRegularFile(file)) {
      throw damaged("it lists " + Printable.of(file.toString()) + ", which is missing");
    }
    return file;
  }

  /** Refuses the table for something that cannot be read. */
  BadInputException lacking(String feature) {
    return problem(
        "%s, and cannot be read here.\nExport its rows with Spark, and name the folder rows:\n  spark.read.format(\"%s\").load(%s).write.parquet(\"rows\")"
            .formatted(
                feature,
                Words.of(kind),
                Printable.of(TextNode.valueOf(root().toString()).toString())));
  }

  BadInputException damaged(String cause) {
    return problem(
        "has a log that cannot be followed: " + cause + ".\nCopy the whole folder again.");
  }

  BadInputException problem(String what) {
    String name =
        kind == TableKind.SPARK
            ? "The Spark sink"
            : "The " + StringUtils.capitalize(Words.of(kind)) + " table";
    return new BadInputException(name + " " + Printable.of(root.toString()) + " " + what);
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
