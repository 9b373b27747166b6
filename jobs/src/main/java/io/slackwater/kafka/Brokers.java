package io.slackwater.kafka;

import static java.util.stream.Collectors.toMap;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.Suggestions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeTransactionsResult;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Asks a Kafka cluster about itself. Left alone, Kafka's clients would retry for minutes. */
public final class Brokers implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final int PROBE_MILLIS = 1000;

  private final KafkaClients clients;
  private final Admin admin;

  public Brokers(KafkaClients clients) {
    this.clients = clients;
    String millis = Long.toString(PATIENCE.toMillis());
    Properties properties =
        clients.over(Map.of(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, millis));
    // The client refuses a request timeout above the overall one.
    properties.put(
        AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG,
        properties.get(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG));
    try {
      admin = Admin.create(properties);
    } catch (KafkaException e) {
      throw failure(clients, e);
    }
  }

  /** How many partitions the topic has; empty if it does not exist. */
  public Optional<Integer> partitions(String topic) {
    return describe(topic).map(found -> found.partitions().size());
  }

  private Optional<TopicDescription> describe(String topic) {
    return ask(
            admin.describeTopics(List.of(topic)).allTopicNames(),
            UnknownTopicOrPartitionException.class)
        .map(topics -> topics.get(topic));
  }

  /** As {@link #partitions}, for a topic that has to exist. */
  public int requirePartitions(String topic) {
    return partitions(topic)
        .orElseThrow(
            () -> {
              Set<String> topics =
                  ask(admin.listTopics().names(), AuthorizationException.class).orElse(Set.of());
              String guess = Suggestions.didYouMean(topic, topics);
              return new BadInputException(
                  "Kafka at %s has no topic %s.%s"
                      .formatted(
                          clients.servers(),
                          Printable.quoted(topic),
                          guess.isEmpty() ? " Check the name, or create it." : guess));
            });
  }

  /** Which of a topic's {@code count} partitions hold no record. */
  List<Integer> emptyPartitions(String topic, int count) {
    Map<Integer, Long> ends = offsets(topic, count, OffsetSpec.latest());
    Map<Integer, Long> starts = offsets(topic, count, OffsetSpec.earliest());
    return ends.keySet().stream()
        .filter(number -> Objects.equals(ends.get(number), starts.get(number)))
        .sorted()
        .toList();
  }

  /**
   * What an average record takes in the brokers' logs, once compressed. Empty if there is none, or
   * they will not say.
   */
  public OptionalDouble storedBytes(String topic) {
    List<TopicPartitionInfo> partitions =
        describe(topic).map(TopicDescription::partitions).orElse(List.of());
    List<Integer> leaders =
        partitions.stream()
            .flatMap(it -> Stream.ofNullable(it.leader()))
            .map(Node::id)
            .distinct()
            .toList();
    Map<Integer, Long> bytes =
        ask(admin.describeLogDirs(leaders).allDescriptions(), cause -> true)
            .orElse(Map.of())
            .values()
            .stream()
            .flatMap(folders -> folders.values().stream())
            .flatMap(folder -> folder.replicaInfos().entrySet().stream())
            .filter(it -> it.getKey().topic().equals(topic))
            .collect(toMap(it -> it.getKey().partition(), it -> it.getValue().size(), Math::max));
    long records =
        sum(offsets(topic, partitions.size(), OffsetSpec.latest()))
            - sum(offsets(topic, partitions.size(), OffsetSpec.earliest()));
    return records > 0 && sum(bytes) > 0
        ? OptionalDouble.of((double) sum(bytes) / records)
        : OptionalDouble.empty();
  }

  private static long sum(Map<Integer, Long> byPartition) {
    return byPartition.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Creates a topic; without a count, with the cluster's usual number of partitions. */
  public void create(String topic, Optional<Integer> partitions, Map<String, String> settings) {
    var wanted = new NewTopic(topic, partitions, Optional.empty()).configs(settings);
    ask(
        admin.createTopics(List.of(wanted)).all().thenApply(done -> true),
        TopicExistsException.class);
  }

  /** It changes when a topic is deleted and made again. */
  Optional<String> topicId(String topic) {
    return describe(topic).map(found -> String.valueOf(found.topicId()));
  }

  /** Those that are not forgotten, forbidden or too new for this broker. */
  Map<String, TransactionDescription> transactions(List<String> ids) {
    DescribeTransactionsResult answers = admin.describeTransactions(ids);
    var known = new HashMap<String, TransactionDescription>();
    // A timeout is no answer.
    ids.forEach(
        id ->
            ask(answers.description(id), cause -> !(cause instanceof TimeoutException))
                .ifPresent(found -> known.put(id, found)));
    return known;
  }

  Map<Integer, Long> groupOffsets(String group, String topic) {
    return ask(
            admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata(),
            AuthorizationException.class)
        .orElse(Map.of())
        .entrySet()
        .stream()
        .filter(it -> it.getKey().topic().equals(topic) && it.getValue() != null)
        .collect(toMap(it -> it.getKey().partition(), it -> it.getValue().offset()));
  }

  /** A topic's setting; empty if this user may not read it. */
  public Optional<String> topicSetting(String topic, String name) {
    return setting(new ConfigResource(ConfigResource.Type.TOPIC, topic), name);
  }

  /** One broker's setting; empty if this user may not read it. */
  public Optional<Long> brokerSetting(String name) {
    return nodes().stream()
        .findFirst()
        .flatMap(
            node -> setting(new ConfigResource(ConfigResource.Type.BROKER, node.idString()), name))
        .map(Long::valueOf);
  }

  Collection<Node> nodes() {
    return ask(admin.describeCluster().nodes(), AuthorizationException.class).orElse(List.of());
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  /** What a Kafka client threw, as a message that names the cause. */
  public static RunFailedException failure(KafkaClients clients, Throwable thrown) {
    Throwable root = Objects.requireNonNullElse(ExceptionUtils.getRootCause(thrown), thrown);
    boolean unreached =
        root instanceof TimeoutException
            || String.valueOf(root.getMessage()).startsWith("No resolvable bootstrap");
    String cause =
        root instanceof NoSuchFileException
            ? "there is no file " + root.getMessage()
            : String.valueOf(root.getMessage());
    String why = unreached ? whyUnreached(clients) : cause.replaceFirst("\\.?$", ".");
    return new RunFailedException("Kafka at " + clients.servers() + ": " + why, thrown);
  }

  // The client reports only that it timed out.
  private static String whyUnreached(KafkaClients clients) {
    String first = clients.servers().split(",", -1)[0].strip();
    try (var socket = new Socket()) {
      socket.connect(
          new InetSocketAddress(Utils.getHost(first), Utils.getPort(first)), PROBE_MILLIS);
      return "the port is open, but no broker answered in time.\nCheck security.protocol, and that the brokers' advertised.listeners can be reached from here.";
    } catch (UnknownHostException e) {
      return "the host name is unknown. Check its spelling.";
    } catch (IOException | IllegalArgumentException e) {
      return "cannot connect (" + e.getMessage() + "). Is the broker running there?";
    }
  }

  Map<Integer, Long> offsets(String topic, int count, OffsetSpec which) {
    var wanted = new HashMap<TopicPartition, OffsetSpec>();
    IntStream.range(0, count)
        .forEach(number -> wanted.put(new TopicPartition(topic, number), which));
    var offsets = new HashMap<Integer, Long>();
    ask(admin.listOffsets(wanted).all(), cause -> false)
        .orElseThrow()
        .forEach((partition, place) -> offsets.put(partition.partition(), place.offset()));
    return offsets;
  }

  private Optional<String> setting(ConfigResource resource, String name) {
    return ask(admin.describeConfigs(List.of(resource)).all(), KafkaException.class)
        .<Config>map(all -> all.get(resource))
        .map(config -> config.get(name))
        .map(ConfigEntry::value);
  }

  private <T> Optional<T> ask(KafkaFuture<T> answer, Class<? extends Exception> meansNone) {
    return ask(answer, meansNone::isInstance);
  }

  private <T> Optional<T> ask(KafkaFuture<T> answer, Predicate<@Nullable Throwable> meansNone) {
    try {
      return Optional.of(answer.get());
    } catch (ExecutionException e) {
      if (meansNone.test(e.getCause())) {
        return Optional.empty();
      }
      throw failure(clients, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RunFailedException("Interrupted while waiting for Kafka.", e);
    }
  }
}
