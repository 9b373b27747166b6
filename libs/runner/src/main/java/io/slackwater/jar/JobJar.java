package io.slackwater.jar;

import static java.util.stream.Collectors.joining;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Notices;
import io.slackwater.message.OutOfMemory;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.rows.ReplayKeys;
import io.slackwater.settings.Settings;
import io.slackwater.time.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * A team's jar, loaded as {@code flink run} would load it, with its main method run up to {@code
 * execute}.
 */
public final class JobJar implements AutoCloseable {
  private static final Duration MAIN_LIMIT = Duration.ofSeconds(45);
  private static final Pattern OF_FLINK = Pattern.compile("org[./]apache[./]flink[./]");

  private final Path path;
  private final Settings settings;
  private final JarManifest manifest;
  private final JobClassLoaders loaders;
  private final JobProcess process;

  /**
   * {@code showsOutput} sends what the job prints to standard error, which otherwise is dropped.
   */
  public JobJar(
      Path path,
      Settings settings,
      Map<String, String> environment,
      Notices notices,
      boolean showsOutput) {
    this.path = path;
    this.settings = settings;
    this.manifest = JarManifest.of(path);
    this.loaders = new JobClassLoaders(path, settings, environment);
    this.process = new JobProcess(path, notices, showsOutput);
  }

  /**
   * Does work with the job, and says so if what stops that is a jar and a Flink that do not fit.
   */
  public <T> T use(List<String> arguments, Function<JarJob, T> work) {
    return use(arguments, MAIN_LIMIT, work);
  }

  <T> T use(List<String> arguments, Duration limit, Function<JarJob, T> work) {
    try {
      return work.apply(built(arguments, limit));
    } catch (BadInputException | LinkageError e) {
      OutOfMemory.rethrowIfBehind(e);
      throw explained(e);
    }
  }

  /** Empty unless the jar says that it was built for another release than the one in use. */
  public List<String> warnings() {
    return manifest.flink().filter(built -> !built.equals(release())).stream()
        .map(
            built ->
                "%s was built for Flink %s, and runs here on %s, by its rules. Name another installation with --flink."
                    .formatted(path, built, release()))
        .toList();
  }

  public String flinkVersion() {
    return loaders.flinkVersion();
  }

  @Override
  public void close() {
    process.close();
    loaders.close();
  }

  private String release() {
    return flinkVersion().replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }

  private JarJob built(List<String> arguments, Duration limit) {
    String mainClass =
        settings
            .text(ReplayKeys.CLASS)
            .or(manifest::mainClass)
            .orElseThrow(
                () ->
                    new BadInputException(
                        path + " names no main class in its manifest. Give it with --class."));
    var building = new FutureTask<>(() -> loaders.build(mainClass, arguments, settings));
    var thread = new Thread(building, "job-main");
    thread.setDaemon(true);
    thread.start();
    try {
      return building.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException | InterruptedException e) {
      String place = placeIn(thread.getStackTrace());
      building.cancel(true);
      throw new BadInputException(
          "%s: its main method has not executed a job after %s%s. If it waits for a service, start that, or give the job other arguments after --.%s"
              .formatted(path, Durations.format(limit), place, process.lastWords()),
          e);
    } catch (ExecutionException e) {
      Throwable root = ExceptionUtils.getRootCause(e);
      throw new BadInputException(
          path
              + ": "
              + (root instanceof BadInputException
                  ? root.getMessage()
                  : "its main method failed%s: %s. Arguments for it go after --."
                      .formatted(placeIn(root.getStackTrace()), described(root)))
              + process.lastWords(),
          e);
    }
  }

  private BadInputException explained(Throwable thrown) {
    Throwable unlinked =
        ExceptionUtils.getThrowableList(thrown).stream()
            .filter(
                it ->
                    (it instanceof LinkageError && !(it instanceof ExceptionInInitializerError))
                        || it instanceof ClassNotFoundException)
            .findFirst()
            .orElse(null);
    if (unlinked == null) {
      return Paragraphs.refusal(
          Stream.concat(Stream.of(String.valueOf(thrown.getMessage())), warnings().stream())
              .collect(joining("\n")));
    }
    String advice =
        unlinked instanceof UnsupportedClassVersionError
            ? "It needs a newer Java. Set JAVA_HOME to one."
            : manifest.flink().filter(built -> built.charAt(0) != release().charAt(0)).isPresent()
                ? "It was built for Flink %s. Give --flink the installation that it is deployed on."
                    .formatted(manifest.flink().orElseThrow())
                : OF_FLINK.matcher(String.valueOf(unlinked.getMessage())).find()
                    ? "It was built for another release of Flink, or leaves a library to its cluster. Give --flink the installation that it is deployed on, of 1.20, 2.2 or 2.3, or name the library with --jar."
                    : "Give the fat jar that flink run gets, or name what it lacks with --jar.";
    return Paragraphs.refusal(
        "%s does not load on Flink %s: %s.\n%s"
            .formatted(path, flinkVersion(), described(unlinked), advice));
  }

  private static String described(Throwable thrown) {
    return thrown.getClass().getSimpleName()
        + (thrown.getMessage() == null
            ? ""
            : ", "
                + Printable.shortened(thrown.getMessage().lines().findFirst().orElse(""), 300)
                    .replaceFirst("\\.$", ""));
  }

  /** The innermost line of the job's own. */
  static String placeIn(StackTraceElement[] frames) {
    return Stream.of(frames)
        .filter(
            frame ->
                frame.getModuleName() == null
                    && !frame
                        .getClassName()
                        .matches("(org\\.apache|io\\.slackwater\\.(jar|runner|cli))\\..*"))
        .findFirst()
        .map(frame -> Printable.of(", at " + frame.getFileName() + ":" + frame.getLineNumber()))
        .orElse("");
  }
}
