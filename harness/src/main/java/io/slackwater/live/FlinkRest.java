package io.slackwater.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.slackwater.http.Address;
import io.slackwater.http.HttpReader;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.message.RunFailedException;
import io.slackwater.message.Suggestions;
import io.slackwater.settings.Key;
import io.slackwater.settings.Settings;
import io.slackwater.settings.Variables;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;

/** A cluster's REST interface, with a clear message for each way in which it can fail. */
public final class FlinkRest implements AutoCloseable {
  public static final Key PROPERTIES =
      Key.secret(
          "rest",
          "NAME=VALUE",
          "The cluster's basic.auth.user.info, bearer.auth.token or ssl.* properties.");

  private static final int TRIES = 2;
  private static final int MOST_AT_ONCE = 8;

  /** What answers a URL. Tests hand in their own. */
  interface Server {
    HttpReader.Reply get(String url) throws IOException, InterruptedException;
  }

  private final String url;
  private final Server http;
  private final ExecutorService threads = Executors.newFixedThreadPool(MOST_AT_ONCE);

  /** {@code typed} may be copied from a browser that shows Flink's own page. */
  public FlinkRest(String typed, Settings settings, Variables variables) {
    Address address =
        Address.parse(variables.expand(typed).replaceFirst("#/[^@]*$", ""))
            .filter(Address::hasHost)
            .orElseThrow(
                () ->
                    Paragraphs.refusal(
                        "That is not a cluster's address. Expected a URL with no query, such as http://localhost:8081."));
    var properties = new HashMap<>(settings.pairs(PROPERTIES, variables::expand));
    if (address.userInfo() != null) {
      properties.putIfAbsent(HttpReader.USER, address.userInfo());
    }
    this.url = address.url();
    this.http =
        new HttpReader(
                parsed(properties, settings), Map.of("Accept", "application/json"), "The cluster's")
            ::get;
  }

  FlinkRest(String url, Server http) {
    this.url = url;
    this.http = http;
  }

  /** Without credentials. */
  public String url() {
    return url;
  }

  /** A missing node if there is nothing at this path. */
  JsonNode get(String path) {
    HttpReader.Reply reply = send(path);
    int status = reply.status();
    // The body of a refusal is not shown, since a proxy may echo the request.
    if (status == 401 || status == 403) {
      throw Paragraphs.refusal(
          "%s refuses access (HTTP %d). Check %s or %s in --rest."
              .formatted(url, status, HttpReader.USER, HttpReader.TOKEN));
    }
    if (status / 100 == 3) {
      throw Paragraphs.refusal(
          "%s answers with a redirect (HTTP %d), which is never followed. Give the address that it leads to or, if that is a login page, credentials in --rest."
              .formatted(url, status));
    }
    if (status != 200 && status != 404) {
      throw Paragraphs.refusal(
          "%s answers HTTP %d. Is that the address of Flink's own page?".formatted(url, status));
    }
    return status == 200 ? reply.body() : MissingNode.getInstance();
  }

  /** For what adds to the evidence, and that a proxy may forbid. */
  JsonNode getIfServed(String path) {
    try {
      HttpReader.Reply reply = send(path);
      return reply.status() == 200 ? reply.body() : MissingNode.getInstance();
    } catch (RunFailedException e) {
      return MissingNode.getInstance();
    }
  }

  /** Does some reading for each item, a few at once. The reading must not call this again. */
  <T, R> List<R> each(List<T> items, Function<T, R> reading) {
    List<CompletableFuture<R>> pending =
        items.stream()
            .map(item -> CompletableFuture.supplyAsync(() -> reading.apply(item), threads))
            .toList();
    try {
      return pending.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  private HttpReader.Reply send(String path) {
    for (int tried = 1; ; tried++) {
      try {
        return http.get(url + path);
      } catch (HttpReader.TooLargeException e) {
        throw Paragraphs.refusal(
            "%s%s: %s. Check that this is the address of Flink's own page, or pick a smaller job with --job."
                .formatted(url, StringUtils.substringBefore(path, '?'), e.getMessage()));
      } catch (SSLException e) {
        throw failure(
            "cannot be reached over TLS: %s. Check the ssl.* properties of --rest."
                .formatted(Printable.cause(e, 150)));
      } catch (IOException e) {
        if (tried == TRIES) {
          throw failure(
              "is not answering (%s). Check that it is up, and that this is the address of Flink's own page."
                  .formatted(HttpReader.cause(e)));
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw failure("was still being asked when the run stopped.");
      }
    }
  }

  private RunFailedException failure(String what) {
    return new RunFailedException(Paragraphs.wrapped("The cluster at " + url + " " + what));
  }

  private static Map<String, Object> parsed(Map<String, String> properties, Settings settings) {
    ConfigDef known = HttpReader.properties();
    for (String name : properties.keySet()) {
      if (!known.names().contains(name)) {
        throw settings.problem(
            PROPERTIES,
            "there is no property %s.%s"
                .formatted(Printable.quoted(name), Suggestions.didYouMean(name, known.names())));
      }
    }
    try {
      return known.parse(properties);
    } catch (KafkaException e) {
      throw settings.problem(PROPERTIES, e.getMessage() + ".");
    }
  }
}
