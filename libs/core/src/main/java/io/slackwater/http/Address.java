package io.slackwater.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a server is.
 *
 * @param url with no credentials, and no slash at its end
 * @param userInfo the {@code USER:PASSWORD} that stood in it
 */
public record Address(String url, @Nullable String userInfo) {
  private static final Pattern PARTS = Pattern.compile("(?i)(https?://)(?:(.*)@)?([^@?#]+?)/*");

  /** Empty unless the text is an HTTP URL with no query or fragment. */
  public static Optional<Address> parse(String text) {
    Matcher parts = PARTS.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new Address(
            parts.group(1) + parts.group(3),
            parts.group(2) == null ? null : unescaped(parts.group(2))));
  }

  public boolean hasHost() {
    try {
      var uri = new URI(url);
      return uri.getHost() != null && uri.getPort() <= 0xffff;
    } catch (URISyntaxException e) {
      return false;
    }
  }

  @Override
  public String toString() {
    return url;
  }

  // A secret that was pasted in as it is may hold a plus or a lone percent sign.
  private static String unescaped(String userInfo) {
    return URLDecoder.decode(
        userInfo.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }
}
