package io.slackwater.kafka;

import io.slackwater.message.BadInputException;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.settings.Variables;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * How to reach Kafka. The properties may hold secrets, so they go to Kafka's clients alone: never
 * into Flink's configuration, a name or a message.
 */
public final class KafkaClients implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final Key BOOTSTRAP_SERVERS =
      new Key("bootstrap-servers", "HOST:PORT", "Kafka's brokers, separated by commas.");
  public static final Key PROPERTIES =
      Key.secret("kafka", "NAME=VALUE", "Kafka client properties, such as security.protocol=SSL.");
  public static final Key PROPERTIES_FILE =
      new Key("kafka-config", "FILE", "A .properties file of Kafka client properties.");
  public static final List<Key> KEYS = List.of(BOOTSTRAP_SERVERS, PROPERTIES, PROPERTIES_FILE);

  private static final Pattern ADDRESS = Pattern.compile("(\\w+://)?[\\w.%:\\[\\]-]+:[0-9]{1,5}");
  private static final String AS_BYTES = "Slackwater reads and writes records as bytes";
  private static final Map<String, String> NOT_YOURS =
      Map.of(
          "key.deserializer", AS_BYTES,
          "value.deserializer", AS_BYTES,
          "key.serializer", AS_BYTES,
          "value.serializer", AS_BYTES,
          "transactional.id", "each output gets its own, from the job's \"name\"",
          "transaction.timeout.ms", "the job's \"transaction-timeout\" sets it",
          "auto.offset.reset", "the job's \"start-from\" says where reading starts");

  private final Map<String, String> given;

  private KafkaClients(Map<String, String> given) {
    this.given = given;
  }

  public static KafkaClients from(Settings settings, Variables variables) {
    Settings expanded = variables.expand(settings, List.of(BOOTSTRAP_SERVERS, PROPERTIES_FILE));
    var given = new HashMap<String, String>();
    expanded.path(PROPERTIES_FILE).ifPresent(file -> given.putAll(load(file, variables::expand)));
    given.putAll(settings.pairs(PROPERTIES, variables::expand));
    expanded
        .text(BOOTSTRAP_SERVERS)
        .ifPresent(servers -> given.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers));
    var clients = new KafkaClients(given);
    clients.requireAddresses(settings);
    clients.requireUsable();
    return clients;
  }

  /**
   * The properties as they are written, for a replay, which has no broker and needs none of the
   * variables.
   */
  public static Map<String, String> asWritten(Settings settings) {
    var given = new HashMap<String, String>();
    settings
        .path(PROPERTIES_FILE)
        .filter(Files::isReadable)
        .ifPresent(file -> given.putAll(load(file, text -> text)));
    given.putAll(settings.pairs(PROPERTIES, text -> text));
    return given;
  }

  public String servers() {
    return given.getOrDefault(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "");
  }

  /** For a consumer of bytes. Kafka's own default would also read aborted transactions. */
  public Properties consumer() {
    return over(
        Map.of(
            ConsumerConfig.ISOLATION_LEVEL_CONFIG,
            "read_committed",
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
            "false",
            ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG,
            ByteArrayDeserializer.class.getName(),
            ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG,
            ByteArrayDeserializer.class.getName()));
  }

  /** For a producer of bytes. */
  public Properties producer() {
    return over(
        Map.of(
            ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class.getName(),
            ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, ByteArraySerializer.class.getName()));
  }

  /** What was given, with {@code defaults} filling in. */
  Properties over(Map<String, String> defaults) {
    var properties = new Properties();
    properties.putAll(defaults);
    properties.putAll(given);
    return properties;
  }

  private void requireAddresses(Settings settings) {
    if (servers().isBlank()) {
      throw new BadInputException(
          "No broker was given. Try --bootstrap-servers HOST:9092, or \"bootstrap-servers:\" in a file.");
    }
    for (String address : servers().split(",", -1)) {
      if (!ADDRESS.matcher(address.strip()).matches()) {
        throw settings.problem(
            BOOTSTRAP_SERVERS, "each broker must be HOST:PORT, such as localhost:9092.");
      }
    }
  }

  private void requireUsable() {
    NOT_YOURS.forEach(
        (name, reason) -> {
          if (given.containsKey(name)) {
            throw new BadInputException("Remove the Kafka property " + name + ": " + reason + ".");
          }
        });
    try {
      ConsumerConfig.configDef().parse(withoutProviders(consumer()));
      ProducerConfig.configDef().parse(withoutProviders(producer()));
    } catch (KafkaException e) {
      throw new BadInputException("A Kafka property is unusable: " + e.getMessage() + ".");
    }
    String jaas = given.get(SaslConfigs.SASL_JAAS_CONFIG);
    if (jaas != null && !jaas.startsWith("${")) {
      try {
        JaasContext.loadClientContext(Map.of(SaslConfigs.SASL_JAAS_CONFIG, new Password(jaas)));
      } catch (IllegalArgumentException | KafkaException quotesThePassword) {
        throw new BadInputException(
            "Kafka does not accept sasl.jaas.config (not shown, since it holds a secret). Expected:"
                + " MODULE required username=\"...\" password=\"...\";");
      }
    }
  }

  // A value from one of Kafka's config providers is known only where the client starts.
  private static Properties withoutProviders(Properties properties) {
    properties.values().removeIf(value -> value.toString().contains("${"));
    return properties;
  }

  private static Map<String, String> load(Path file, UnaryOperator<String> expansion) {
    var properties = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      properties.load(in);
      return properties.stringPropertyNames().stream()
          .collect(
              Collectors.toMap(
                  name -> name, name -> expansion.apply(properties.getProperty(name))));
    } catch (NoSuchFileException e) {
      throw new BadInputException(file + ": no such file. Check the path.", e);
    } catch (IOException | IllegalArgumentException | BadInputException e) {
      throw new BadInputException(file + ": " + e.getMessage(), e);
    }
  }
}
