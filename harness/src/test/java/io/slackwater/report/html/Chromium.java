package io.slackwater.report.html;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.options.ReducedMotion;
import io.slackwater.cli.Cli;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Opens reports in the Chromium that is on the PATH. It fails any test whose page writes to the
 * console, throws, or asks for anything but its own file.
 */
final class Chromium implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
  private static final List<String> NAMES =
      List.of("chromium", "chromium-browser", "google-chrome");
  private static final List<String> QUIET =
      List.of(
          "--disable-gpu",
          "--disable-quic",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync");
  private static final double PATIENCE_MILLIS = 120_000;

  private final List<String> problems = new ArrayList<>();
  private final List<Page> pages = new ArrayList<>();
  private @Nullable Playwright playwright;
  private @Nullable Browser browser;

  /** The browser's program, if there is one. */
  static Optional<Path> find() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .flatMap(folder -> NAMES.stream().map(name -> Path.of(folder, name)))
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Runs a command with {@code --report}, and returns the file that it wrote in {@code folder}. */
  static Path report(Path folder, Object... command) {
    Path file = folder.resolve("report.html");
    Cli run = Cli.run(Stream.concat(Stream.of(command), Stream.of("--report", file)).toArray());
    assertThat(run.err()).contains("Wrote " + file);
    return file;
  }

  /** With reduced motion, so that each step has its outcome at once. */
  static Browser.NewPageOptions still() {
    return new Browser.NewPageOptions().setReducedMotion(ReducedMotion.REDUCE);
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    Optional<Path> program = find();
    if (program.isEmpty()) {
      String message =
          "Left out the browser tests in %s: there is no chromium on the PATH."
              .formatted(context.getDisplayName());
      System.out.println(message);
      Assumptions.abort(message);
    }
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(program.orElseThrow())
                    .setArgs(QUIET));
  }

  Page open(Path file) {
    return open(file, still(), page -> {});
  }

  Page open(Path file, Browser.NewPageOptions options, Consumer<Page> prepare) {
    Page page = requireNonNull(browser).newPage(options);
    pages.add(page);
    String address = file.toUri().toString();
    page.setDefaultTimeout(PATIENCE_MILLIS);
    page.onConsoleMessage(message -> problems.add("console: " + message.text()));
    page.onPageError(error -> problems.add("error: " + error));
    page.onRequest(
        request -> {
          if (!request.url().equals(address)) {
            problems.add("request: " + request.url());
          }
        });
    prepare.accept(page);
    page.navigate(address);
    return page;
  }

  /** Hands over what has gone wrong so far, for a test that expects it. */
  List<String> takeProblems() {
    List<String> taken = List.copyOf(problems);
    problems.clear();
    return taken;
  }

  @Override
  public void afterEach(ExtensionContext context) {
    pages.forEach(Page::close);
    pages.clear();
    assertThat(takeProblems()).isEmpty();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (playwright != null) {
      playwright.close();
    }
  }
}
