package io.slackwater.jar;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import io.slackwater.files.Scratch;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.rows.ReplayKeys;
import io.slackwater.runner.seam.FlinkRelease;
import io.slackwater.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.util.ChildFirstClassLoader;

/**
 * Keeps three sets of classes apart: a Flink installation's, the job's, which see that Flink as on
 * a cluster, and Slackwater's. The few of Slackwater's that handle the job's objects are loaded a
 * second time, against its Flink.
 */
final class JobClassLoaders implements AutoCloseable {
  private static final Pattern BESIDE_THE_JOB =
      Pattern.compile(
          "io\\.slackwater\\.(runner\\.|multiplex\\.|jar\\.loaded\\.|tape\\.fetch\\.|files\\.Spool).*");

  /** Those of Slackwater's own libraries that an installation has too. */
  private static final Pattern IN_FLINK =
      Pattern.compile(
          "(flink-(?!connector-kafka|avro)|kryo|minlog|objenesis|reflectasm|commons-|slf4j-|snappy|lz4|javassist|jsr305|snakeyaml-engine|frocksdb|icu4j).*\\.jar");

  private final Scratch nested = Scratch.folder();
  private final URLClassLoader flink;
  private final URLClassLoader job;
  private final URLClassLoader runner;

  JobClassLoaders(Path jar, Settings settings, Map<String, String> environment) {
    List<Path> own =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(Path::of)
            .toList();
    Map<Boolean, List<Path>> inFlink =
        own.stream()
            .collect(
                partitioningBy(
                    file -> IN_FLINK.matcher(String.valueOf(file.getFileName())).matches()));
    Optional<List<Path>> installed =
        settings
            .path(ReplayKeys.FLINK)
            .map(folder -> libOf(folder, "--flink"))
            .or(
                () ->
                    Optional.ofNullable(environment.get("FLINK_HOME"))
                        .filter(home -> !home.isEmpty())
                        .map(home -> libOf(Path.of(home), "FLINK_HOME")));
    flink =
        new URLClassLoader(
            urls(installed.orElse(requireNonNull(inFlink.get(true))).stream()),
            ClassLoader.getPlatformClassLoader()) {
          // Every way to start a job seeks an executor, but for the environment that Flink hands
          // out.
          @Override
          public Enumeration<URL> findResources(String name) throws IOException {
            if (name.endsWith(".PipelineExecutorFactory")) {
              throw new BadInputException(
                  "it makes an environment of its own, in which its sources and sinks would start. Have it call StreamExecutionEnvironment.getExecutionEnvironment(), as flink run needs too.");
            }
            return super.findResources(name);
          }
        };
    ReplayKeys.jars(settings);
    // Slackwater's Flink comes with its connectors, for a jar that has none.
    List<Path> last = installed.isPresent() ? List.of() : requireNonNull(inFlink.get(false));
    job =
        new ChildFirstClassLoader(
            urls(
                Stream.of(List.of(jar), unpacked(jar), settings.paths(ReplayKeys.JAR), last)
                    .flatMap(List::stream)),
            flink,
            CoreOptions.getParentFirstLoaderPatterns(new Configuration()),
            thrown -> {});
    runner =
        new URLClassLoader(urls(own.stream()), JobClassLoaders.class.getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            synchronized (getClassLoadingLock(name)) {
              if (name.startsWith("org.apache.flink.")
                  || (name.startsWith("org.apache.kafka.")
                      && job.getResource(name.replace('.', '/') + ".class") != null)) {
                return job.loadClass(name);
              }
              return BESIDE_THE_JOB.matcher(name).matches() && findLoadedClass(name) == null
                  ? findClass(name)
                  : super.loadClass(name, resolve);
            }
          }
        };
  }

  String flinkVersion() {
    return Failable.get(
        () ->
            (String)
                flink
                    .loadClass("org.apache.flink.runtime.util.EnvironmentInformation")
                    .getMethod("getVersion")
                    .invoke(null));
  }

  /** Runs the main method on this thread. */
  JarJob build(String mainClass, List<String> arguments, Settings settings)
      throws ReflectiveOperationException {
    Thread.currentThread().setContextClassLoader(job);
    FlinkRelease.requireKnown(flinkVersion());
    return (JarJob)
        runner
            .loadClass("io.slackwater.jar.loaded.LoadedJob")
            .getConstructor(ClassLoader.class, String.class, List.class, Settings.class)
            .newInstance(job, mainClass, arguments, settings);
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(runner, job, flink);
    nested.close();
  }

  private static List<Path> libOf(Path folder, String origin) {
    File[] files =
        Objects.requireNonNullElse(folder.resolve("lib").toFile().listFiles(), new File[0]);
    List<Path> jars =
        Stream.of(files)
            .filter(file -> file.getName().endsWith(".jar"))
            .map(File::toPath)
            .sorted()
            .toList();
    if (jars.stream()
        .noneMatch(jar -> String.valueOf(jar.getFileName()).matches("flink-(dist|runtime).*"))) {
      throw Paragraphs.refusal(
          "%s: %s has no lib/flink-dist jar. Name the folder into which Flink was unpacked."
              .formatted(origin, folder));
    }
    return jars;
  }

  // As PackagedProgram does with the jars in a jar's lib folder.
  private List<Path> unpacked(Path jar) {
    var copies = new ArrayList<Path>();
    try (var packed = new JarFile(jar.toFile())) {
      for (JarEntry entry :
          packed.stream().filter(it -> it.getName().matches("lib/.*\\.jar")).toList()) {
        copies.add(nested.path().resolve(copies.size() + ".jar"));
        Files.copy(packed.getInputStream(entry), copies.get(copies.size() - 1));
      }
    } catch (IOException e) {
      throw new RunFailedException(
          "Cannot unpack the libraries of " + jar + ": " + Printable.cause(e, 200) + ".", e);
    }
    return copies;
  }

  private static URL[] urls(Stream<Path> files) {
    return files
        .map(Failable.<Path, URL>asFunction(file -> file.toUri().toURL()))
        .toArray(URL[]::new);
  }
}
