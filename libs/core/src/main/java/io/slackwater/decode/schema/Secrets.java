package io.slackwater.decode.schema;

import static java.util.stream.Collectors.joining;

import io.slackwater.http.HttpReader;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps secrets out of the files that are written for others to read. */
public final class Secrets {
  private static final Pattern IN_URL = Pattern.compile("(?is)(https?://)(.*)@");
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*(?:user\\.info|token|password|\\.key)");
  private static final Pattern WHOLLY_VARIABLES =
      Pattern.compile("(?:[^:$]*:|\\$\\{\\w+}:)?\\$\\{\\w+}");

  private static final Pattern OWN_VARIABLE = Pattern.compile("\\$\\{(REGISTRY_\\w+)}");

  private Secrets() {}

  /** The schema keys for a job file, with a variable in place of each secret that was typed out. */
  public static Settings forJobFile(Settings settings) {
    Settings kept = settings.only(List.of(Schemas.MESSAGE));
    if (settings.has(Schemas.FILE)) {
      kept =
          kept.with(
              Schemas.FILE,
              settings.path(Schemas.FILE).orElseThrow().toAbsolutePath().normalize().toString());
    }
    if (settings.has(RegistryClient.URL)) {
      kept = kept.with(RegistryClient.URL, url(settings.text(RegistryClient.URL).orElseThrow()));
    }
    if (settings.has(RegistryClient.PROPERTIES)) {
      kept =
          kept.with(
              RegistryClient.PROPERTIES,
              RegistryClient.properties(settings).entrySet().stream()
                  .map(
                      each ->
                          each.getKey()
                              + "="
                              + (SECRET_NAME.matcher(each.getKey()).matches()
                                  ? variable(each.getKey(), each.getValue())
                                  : each.getValue()))
                  .toArray(String[]::new));
    }
    return kept;
  }

  /** The variables that {@link #forJobFile} put in the place of secrets. */
  public static List<String> variablesOf(Settings forJobFile) {
    return Stream.concat(
            forJobFile.text(RegistryClient.URL).stream(),
            RegistryClient.properties(forJobFile).values().stream())
        .flatMap(value -> OWN_VARIABLE.matcher(value).results())
        .map(found -> found.group(1))
        .distinct()
        .toList();
  }

  /** A command's words, without the values of those of its keys that are secret. */
  public static List<String> hidden(List<String> words, List<Key> keys) {
    List<String> flags = keys.stream().filter(Key::secret).map(Key::flag).toList();
    var shown = new ArrayList<String>();
    for (String word : words) {
      boolean follows = !shown.isEmpty() && flags.contains(shown.get(shown.size() - 1));
      String flag = word.split("=", 2)[0];
      shown.add(
          follows ? "..." : flags.contains(flag) && !flag.equals(word) ? flag + "=..." : url(word));
    }
    return shown;
  }

  private static String url(String text) {
    return RegistrySettings.BETWEEN_URLS
        .splitAsStream(text)
        .map(Secrets::oneUrl)
        .collect(joining(","));
  }

  private static String oneUrl(String text) {
    return IN_URL
        .matcher(text)
        .replaceFirst(
            found ->
                "$1" + Matcher.quoteReplacement(variable(HttpReader.USER, found.group(2))) + "@");
  }

  private static String variable(String property, String secret) {
    return WHOLLY_VARIABLES.matcher(secret).matches()
        ? secret
        : "${REGISTRY_" + property.toUpperCase(Locale.ROOT).replaceAll("\\W", "_") + "}";
  }
}
