package io.slackwater.report.html.model;

import io.slackwater.analysis.tuning.Snippet;
import io.slackwater.analysis.tuning.Snippets;
import io.slackwater.policy.Policy;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One engine's settings for wherever the sliders are. The page only swaps each mark for the
 * spelling of a stop, so the settings are still written in one place.
 *
 * @param plain the text with no allowed lateness
 * @param correcting the text with some
 */
record SliderSettings(
    String title,
    String plain,
    String correcting,
    String lagMark,
    String latenessMark,
    List<String> stops) {
  private static final Duration LAG = Duration.ofMillis(987_654_321);
  private static final Duration LATENESS = Duration.ofMillis(876_543_217);

  static List<SliderSettings> of(Snippets snippets, Policy base, List<Long> stops) {
    List<Snippet> plain = snippets.of(base.withLag(LAG).withAllowedLateness(Duration.ZERO));
    List<Snippet> correcting = snippets.of(base.withLag(LAG).withAllowedLateness(LATENESS));
    return IntStream.range(0, plain.size())
        .mapToObj(
            i -> {
              Snippet snippet = plain.get(i);
              return new SliderSettings(
                  snippet.title(),
                  snippet.text(),
                  correcting.get(i).text(),
                  snippets.spell(LAG, snippet),
                  snippets.spell(LATENESS, snippet),
                  stops.stream()
                      .map(stop -> snippets.spell(Duration.ofMillis(stop), snippet))
                      .toList());
            })
        .toList();
  }
}
