package io.slackwater.decode.schema;

import io.slackwater.http.Address;
import io.slackwater.http.HttpReader;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.Suggestions;
import io.slackwater.settings.Settings;
import io.slackwater.settings.Variables;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Where a registry is, and the properties that Confluent's clients take for it. They may hold
 * secrets, so no message shows them.
 *
 * @param addresses those of its replicas, with no credentials
 */
record RegistrySettings(List<String> addresses, Map<String, String> properties)
    implements Serializable {
  static final String RETRIES = "max.retries";
  static final String FIRST_WAIT = "retries.wait.ms";

  /** The header that Confluent Cloud wants for each of these. */
  static final Map<String, String> HEADERS =
      Map.of(
          "bearer.auth.logical.cluster",
          "target-sr-cluster",
          "bearer.auth.identity.pool.id",
          "Confluent-Identity-Pool-Id");

  /** A password may hold a comma too. */
  static final Pattern BETWEEN_URLS = Pattern.compile("(?i)\\s*,\\s*(?=https?://)");

  static RegistrySettings from(Settings settings, Variables variables) {
    var properties = new HashMap<String, String>();
    RegistryClient.properties(settings)
        .forEach(
            (name, value) ->
                properties.put(
                    name.replaceFirst("^schema\\.registry\\.", ""), variables.expand(value)));
    var addresses = new ArrayList<String>();
    for (String url :
        BETWEEN_URLS.split(
            settings.read(RegistryClient.URL, variables::expand).orElseThrow().strip(), -1)) {
      Address address =
          Address.parse(url)
              .filter(Address::hasHost)
              .orElseThrow(
                  () ->
                      settings.problem(
                          RegistryClient.URL, "expected a URL such as https://registry:8081."));
      if (address.userInfo() != null) {
        properties.putIfAbsent(HttpReader.USER, address.userInfo());
      }
      addresses.add(address.url());
    }
    try {
      properties.forEach(RegistrySettings::requireKnown);
      definitions().parse(properties);
    } catch (KafkaException e) {
      throw settings.problem(RegistryClient.PROPERTIES, e.getMessage() + ".");
    } catch (BadInputException e) {
      throw settings.problem(RegistryClient.PROPERTIES, String.valueOf(e.getMessage()));
    }
    return new RegistrySettings(addresses, properties);
  }

  /** Each property in its own type, or its default. */
  Map<String, Object> values() {
    return definitions().parse(properties);
  }

  boolean namesSubjectsByTopic(boolean ofKey) {
    return !properties
        .getOrDefault((ofKey ? "key" : "value") + ".subject.name.strategy", "")
        .contains("RecordName");
  }

  @Override
  public String toString() {
    return String.join(",", addresses);
  }

  private static void requireKnown(String name, String value) {
    Set<String> known = definitions().names();
    if (name.endsWith(".auth.credentials.source")) {
      // Confluent's clients need to be told where the credentials are, and people paste that too.
      if (!value.strip().matches("(?i)URL|USER_INFO|STATIC_TOKEN")) {
        throw new BadInputException(
            "%s cannot be %s. Give the credentials themselves, as %s or %s."
                .formatted(
                    Printable.of(name),
                    Printable.quoted(value),
                    HttpReader.USER,
                    HttpReader.TOKEN));
      }
    } else if (!known.contains(name)) {
      throw new BadInputException(
          "there is no property %s.%s"
              .formatted(
                  Printable.quoted(name),
                  name.equals("url")
                      ? " Give it as --schema-registry."
                      : Suggestions.didYouMean(name, known)));
    }
  }

  private static ConfigDef definitions() {
    var importance = ConfigDef.Importance.LOW;
    var known =
        HttpReader.properties()
            .define(RETRIES, ConfigDef.Type.INT, 5, ConfigDef.Range.atLeast(0), importance, "")
            .define(
                FIRST_WAIT, ConfigDef.Type.LONG, 250L, ConfigDef.Range.atLeast(0), importance, "");
    Stream.concat(
            HEADERS.keySet().stream(),
            Stream.of("key.subject.name.strategy", "value.subject.name.strategy"))
        .forEach(name -> known.define(name, ConfigDef.Type.STRING, null, importance, ""));
    return known;
  }
}
