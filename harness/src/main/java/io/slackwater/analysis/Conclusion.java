package io.slackwater.analysis;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.stream.Stream;

/** A finding in words: the sentence to lead with, and what follows it. */
public record Conclusion(String headline, List<String> reasons) {
  public static Conclusion of(String headline, String... reasons) {
    return new Conclusion(headline, List.of(reasons));
  }

  @JsonValue
  public String text() {
    return Stream.concat(Stream.of(headline), reasons.stream()).collect(joining(" "));
  }
}
