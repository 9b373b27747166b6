package io.slackwater.tape.format;

import io.slackwater.message.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Finds the files of a tape that is a folder. */
final class Folders {
  /** As Hadoop and Spark pass over; and the keys and headers that Connect's S3 sink keeps apart. */
  private static final Pattern NO_DATA =
      Pattern.compile("\\..*|_[^=]*|.*_\\$folder\\$|.*\\+\\d+\\+\\d+\\.(?:keys|headers)\\..*");

  private static final Pattern NUMBER = Pattern.compile("\\d{1,19}");

  private Folders() {}

  /** At any depth, in the order of their paths, with 9 before 10. */
  static List<Path> filesIn(Path folder) {
    var files = new TreeMap<String, Path>();
    add(folder, new HashSet<>(), files);
    if (files.isEmpty()) {
      throw new BadInputException(
          folder
              + " is a folder with no files to read. Names that start with . or _ are passed over.");
    }
    return List.copyOf(files.values());
  }

  private static void add(Path folder, Set<Path> visited, Map<String, Path> files) {
    try (Stream<Path> listing = Files.list(folder)) {
      // A link may lead back, or to a folder that has been read already.
      if (!visited.add(folder.toRealPath())) {
        return;
      }
      for (Path path : listing.sorted().toList()) {
        if (NO_DATA.matcher(String.valueOf(path.getFileName())).matches()) {
          continue;
        }
        if (Files.isDirectory(path)) {
          add(path, visited, files);
        } else {
          files.put(padded(path.toString()) + "\0" + path, path);
        }
      }
    } catch (IOException e) {
      throw new BadInputException(
          folder + ": this folder cannot be read. Check its permissions.", e);
    }
  }

  private static String padded(String name) {
    return NUMBER.matcher(name).replaceAll(number -> StringUtils.leftPad(number.group(), 19, '0'));
  }
}
