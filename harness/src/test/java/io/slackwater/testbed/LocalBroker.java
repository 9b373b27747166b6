package io.slackwater.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/**
 * A real KRaft broker in this JVM, with a plain listener and one that asks for TLS and a password.
 */
public final class LocalBroker {
  public static final String USER = "slackwater";
  public static final String PASSWORD = "tide-table-7431";

  private static @Nullable LocalBroker shared;

  private final String plain = "127.0.0.1:" + Ports.free();
  private final String guarded = "127.0.0.1:" + Ports.free();
  private final Path keyStore;
  private final Properties settings = new Properties();
  private KafkaRaftServer server;

  private LocalBroker(Path folder) throws IOException {
    keyStore = selfSigned(folder.resolve("broker.p12"));
    String controller = "127.0.0.1:" + Ports.free();
    String text =
        """
        process.roles=broker,controller
        node.id=1
        controller.quorum.voters=1@%3$s
        controller.listener.names=CONTROLLER
        inter.broker.listener.name=PLAIN
        listeners=PLAIN://%1$s,GUARDED://%2$s,CONTROLLER://%3$s
        advertised.listeners=PLAIN://%1$s,GUARDED://%2$s
        listener.security.protocol.map=PLAIN:PLAINTEXT,GUARDED:SASL_SSL,CONTROLLER:PLAINTEXT
        ssl.keystore.password=%5$s
        sasl.enabled.mechanisms=PLAIN
        listener.name.guarded.plain.sasl.jaas.config=\
        org.apache.kafka.common.security.plain.PlainLoginModule required user_%4$s="%5$s";
        auto.create.topics.enable=false
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        broker.session.timeout.ms=60000
        log.cleaner.dedupe.buffer.size=2097152
        """
            .formatted(plain, guarded, controller, USER, PASSWORD);
    settings.load(new StringReader(text));
    settings.setProperty("log.dirs", folder.resolve("logs").toString());
    settings.setProperty("ssl.keystore.location", keyStore.toString());
    Path file = folder.resolve("server.properties");
    try (Writer out = Files.newBufferedWriter(file)) {
      settings.store(out, null);
    }
    String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
    StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream()));
    server = started();
  }

  /** The one broker of this JVM. It stops with the JVM. */
  public static synchronized LocalBroker shared() {
    if (shared == null) {
      try {
        // Not a Scratch: Kafka halts the JVM if its folder goes before it has stopped.
        Path folder = Files.createTempDirectory("slackwater-broker-");
        LocalBroker broker = new LocalBroker(folder);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> broker.remove(folder)));
        shared = broker;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  public Broker plain() {
    return new Broker(plain);
  }

  /** The address that takes SASL/PLAIN over TLS, with {@link #USER} and {@link #PASSWORD}. */
  public String guardedAddress() {
    return guarded;
  }

  /** Holds the broker's certificate, under {@link #PASSWORD}, and so serves as a trust store. */
  public Path keyStore() {
    return keyStore;
  }

  public void restart() {
    restartAfter(() -> {});
  }

  public synchronized void restartAfter(Runnable whileDown) {
    stop();
    try {
      whileDown.run();
    } finally {
      server = started();
    }
  }

  private static Path selfSigned(Path file) throws IOException {
    var command = new ArrayList<String>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of("-genkeypair -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1".split(" ")));
    command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
    assertThat(new ProcessBuilder(command).start().onExit().join().exitValue()).isZero();
    return file;
  }

  private KafkaRaftServer started() {
    var started = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    started.startup();
    return started;
  }

  private void stop() {
    server.shutdown();
    server.awaitShutdown();
  }

  private synchronized void remove(Path folder) {
    stop();
    FileUtils.deleteQuietly(folder.toFile());
  }
}
