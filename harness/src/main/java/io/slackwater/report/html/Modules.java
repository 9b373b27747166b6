package io.slackwater.report.html;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Joins the page's ES modules into one script, since a single file has nowhere to import from, and
 * a bundler would make the build need Node. It knows named imports and exported declarations only.
 */
final class Modules {
  private static final Pattern IMPORT =
      Pattern.compile("^import (\\{[^}]*}) from \"\\./([\\w-]+\\.js)\";$", Pattern.MULTILINE);
  private static final Pattern EXPORT =
      Pattern.compile("^export ((?:const|function|class) (\\w+))", Pattern.MULTILINE);

  private final UnaryOperator<String> sources;
  private final Set<String> linked = new HashSet<>();
  private final StringBuilder script = new StringBuilder("const modules = {};\n");

  private Modules(UnaryOperator<String> sources) {
    this.sources = sources;
  }

  /** The entry module and all that it imports, each in a scope of its own. */
  static String link(String entry, UnaryOperator<String> sources) {
    var modules = new Modules(sources);
    modules.add(entry);
    return modules.script.toString();
  }

  private void add(String name) {
    if (!linked.add(name)) {
      return;
    }
    String source = sources.apply(name);
    IMPORT.matcher(source).results().map(found -> found.group(2)).forEach(this::add);
    String exports =
        EXPORT.matcher(source).results().map(found -> found.group(2)).collect(joining(", "));
    String body =
        EXPORT
            .matcher(IMPORT.matcher(source).replaceAll("const $1 = modules[\"$2\"];"))
            .replaceAll("$1");
    script.append(
        "\nmodules[\"%s\"] = (() => {\n%s\nreturn { %s };\n})();\n".formatted(name, body, exports));
  }
}
