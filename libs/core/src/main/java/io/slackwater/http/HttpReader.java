package io.slackwater.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slackwater.message.BadInputException;
import io.slackwater.message.OutOfMemory;
import io.slackwater.message.Printable;
import io.slackwater.time.Durations;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.output.ByteArrayOutputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/**
 * Reads JSON with credentials and TLS. It sends only GET, and follows no redirect, so that the
 * credentials reach no other server.
 */
public final class HttpReader {
  public static final String USER = "basic.auth.user.info";
  public static final String TOKEN = "bearer.auth.token";

  private static final int MOST_MEGABYTES = 64;
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final ObjectMapper MAPPER = new ObjectMapper();

  /** A server's answer. */
  public record Reply(int status, JsonNode body) {
    /** A body that is not JSON is a missing node. */
    public static Reply of(int status, InputStream body) {
      try {
        return new Reply(status, MAPPER.readTree(body));
      } catch (IOException notJson) {
        return new Reply(status, MAPPER.missingNode());
      }
    }
  }

  /** An answer that was given up on, before it could fill the heap. */
  public static final class TooLargeException extends IOException {
    private static final long serialVersionUID = 1L;

    private TooLargeException() {
      super("an answer is over the limit of " + MOST_MEGABYTES + " MB");
    }
  }

  private final Map<String, String> headers = new HashMap<>();
  private final HttpClient http;

  /**
   * @param values what {@link #properties} parsed
   * @param owner whose properties they are, to open a message: {@code The registry's}
   */
  public HttpReader(Map<String, Object> values, Map<String, String> moreHeaders, String owner) {
    moreHeaders.forEach((name, value) -> headers.put(name, printable(value)));
    if (values.get(TOKEN) instanceof Password token) {
      headers.put("Authorization", "Bearer " + printable(token.value()));
    } else if (values.get(USER) instanceof Password user) {
      headers.put(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(user.value().getBytes(UTF_8)));
    }
    // Kafka's factory reads JKS, PKCS12 and PEM, as it does for the brokers.
    try (var tls = new DefaultSslEngineFactory()) {
      tls.configure(values);
      http =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .followRedirects(HttpClient.Redirect.NEVER)
              .sslContext(tls.sslContext())
              .build();
    } catch (KafkaException e) {
      throw new BadInputException(
          owner + " ssl.* properties are unusable: " + e.getMessage() + ".", e);
    }
  }

  /** Those for credentials and TLS, named as Confluent's and Kafka's clients name them. */
  public static ConfigDef properties() {
    return new ConfigDef()
        .withClientSslSupport()
        .define(USER, ConfigDef.Type.PASSWORD, null, ConfigDef.Importance.LOW, "")
        .define(TOKEN, ConfigDef.Type.PASSWORD, null, ConfigDef.Importance.LOW, "");
  }

  /** Why a request failed, as a clause. */
  public static String cause(IOException failure) {
    return failure instanceof ConnectException ? "no connection" : Printable.cause(failure, 100);
  }

  /** A status that is worth another try is a failure too. */
  public Reply get(String url) throws IOException, InterruptedException {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url));
    headers.forEach(request::header);
    var body = new ByteArrayOutputStream();
    var pending =
        http.sendAsync(
            request.build(),
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                part -> part.ifPresent(bytes -> append(bytes, body))));
    try {
      // A request's own timeout ends at the headers, and a body can stall too.
      int status = pending.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS).statusCode();
      if (status >= 500 || status == 408 || status == 429) {
        throw new IOException("HTTP " + status);
      }
      return Reply.of(status, body.toInputStream());
    } catch (ExecutionException e) {
      OutOfMemory.rethrowIfBehind(e);
      throw ExceptionUtils.getRootCause(e) instanceof TooLargeException large
          ? large
          : e.getCause() instanceof IOException cause ? cause : new IOException(e);
    } catch (TimeoutException e) {
      throw new IOException("nothing within " + Durations.format(TIMEOUT));
    } finally {
      pending.cancel(true);
    }
  }

  private static void append(byte[] part, ByteArrayOutputStream body) {
    if (body.size() + part.length > MOST_MEGABYTES << 20) {
      throw new UncheckedIOException(new TooLargeException());
    }
    body.write(part, 0, part.length);
  }

  // Java's own refusal of a line break would quote the header.
  private static String printable(String header) {
    return header.replaceAll("[^ -~]", "").strip();
  }
}
