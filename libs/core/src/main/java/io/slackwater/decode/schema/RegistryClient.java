package io.slackwater.decode.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.slackwater.decode.RetriableException;
import io.slackwater.http.Address;
import io.slackwater.http.HttpReader;
import io.slackwater.message.Printable;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.settings.Variables;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Asks a registry over HTTP, and tries again, replica by replica, while it is down. */
public final class RegistryClient implements Serializable {
  private static final long serialVersionUID = 1L;

  public static final Key URL =
      new Key(
          "schema-registry", "URL", "Values are Avro, Protobuf or JSON, framed by this registry.");
  public static final Key PROPERTIES =
      Key.secret(
          "registry",
          "NAME=VALUE",
          "The registry's basic.auth.user.info, bearer.auth.token or ssl.* properties.");
  static final List<Key> KEYS = List.of(URL, PROPERTIES);

  private static final long LONGEST_WAIT_MILLIS = 20_000;

  private final RegistrySettings registry;
  private final Timer timer;
  private transient @Nullable HttpReader http;
  private int replica;

  private RegistryClient(RegistrySettings registry, Timer timer) {
    this.registry = registry;
    this.timer = timer;
  }

  public static boolean isNamed(Settings settings) {
    return settings.has(URL);
  }

  public static RegistryClient from(Settings settings, Variables variables) {
    return from(settings, variables, Timer.REAL);
  }

  static RegistryClient from(Settings settings, Variables variables, Timer timer) {
    return new RegistryClient(RegistrySettings.from(settings, variables), timer);
  }

  static Map<String, String> properties(Settings settings) {
    return settings.pairs(PROPERTIES, value -> value);
  }

  /** The URLs, less any user and password in them. */
  public static String withoutSecret(String urls) {
    return RegistrySettings.BETWEEN_URLS
        .splitAsStream(urls.strip())
        .map(url -> Address.parse(url).map(Address::url).orElse(url))
        .collect(joining(","));
  }

  Timer timer() {
    return timer;
  }

  boolean namesSubjectsByTopic(boolean ofKey) {
    return registry.namesSubjectsByTopic(ofKey);
  }

  /** The wait before each retry. */
  Iterator<Long> waitsMillis() {
    Map<String, Object> values = registry.values();
    return Stream.iterate(
            (long) requireNonNull(values.get(RegistrySettings.FIRST_WAIT)),
            millis -> Math.min(LONGEST_WAIT_MILLIS, 2 * millis))
        .limit((int) requireNonNull(values.get(RegistrySettings.RETRIES)))
        .iterator();
  }

  /** The schema at this path; null if the registry says that there is none, or forbids it. */
  @Nullable JsonNode schema(String path) {
    HttpReader.Reply reply = get(path);
    int status = reply.status();
    JsonNode body = reply.body();
    if (status == 200 && body.path("schema").isTextual()) {
      return body;
    }
    // Redpanda forbids an id that does not exist, and Karapace does not find one that is forbidden.
    // A proxy or a wrong path gives 404 too, but not with one of the registry's own codes.
    if (status == 403 || (status == 404 && body.path("error_code").asInt() / 100 == 404)) {
      replica++;
      return null;
    }
    // The body of a refusal is not shown, since a proxy may echo the request.
    throw failure(
        status == 401
            ? "refuses access (HTTP 401). Check %s or %s in --registry."
                .formatted(HttpReader.USER, HttpReader.TOKEN)
            : "answers HTTP " + status + " with no schema. Is that the URL of its Confluent API?");
  }

  /** The list at a path that not every registry serves; else a missing node. */
  JsonNode listed(String path) {
    JsonNode body = get(path).body();
    return body.isArray() ? body : MissingNode.getInstance();
  }

  RetriableException failure(String what) {
    return new RetriableException("The schema registry at " + registry + " " + what, null);
  }

  private HttpReader.Reply get(String path) {
    Iterator<Long> waits = waitsMillis();
    for (int tried = 1; ; tried++, replica++) {
      boolean isLastReplica = tried % registry.addresses().size() == 0;
      try {
        List<String> addresses = registry.addresses();
        return http().get(addresses.get(Math.floorMod(replica, addresses.size())) + "/" + path);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw failure("was still being asked when the run stopped.");
      } catch (IOException e) {
        if (isLastReplica && e instanceof SSLException) {
          throw failure(
              "cannot be reached over TLS: "
                  + Printable.cause(e, 150)
                  + ". Check the ssl.* properties of --registry.");
        }
        if (isLastReplica && !waits.hasNext()) {
          String cause = HttpReader.cause(e);
          throw failure("is not answering (" + cause + "). Check that it is up, and its URL.");
        }
      }
      if (isLastReplica) {
        timer.pause(waits.next());
      }
    }
  }

  private HttpReader http() {
    if (http == null) {
      Map<String, Object> values = registry.values();
      var headers = new HashMap<String, String>();
      headers.put("Accept", "application/vnd.schemaregistry.v1+json, application/json");
      RegistrySettings.HEADERS.forEach(
          (property, header) -> {
            if (values.get(property) instanceof String value) {
              headers.put(header, value);
            }
          });
      http = new HttpReader(values, headers, "The registry's");
    }
    return http;
  }
}
