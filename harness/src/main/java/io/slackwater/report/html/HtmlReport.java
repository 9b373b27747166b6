package io.slackwater.report.html;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import io.slackwater.analysis.Conclusion;
import io.slackwater.analysis.page.Page;
import io.slackwater.message.Printable;
import io.slackwater.message.Words;
import io.slackwater.policy.Policy;
import io.slackwater.report.HtmlBlocks;
import io.slackwater.report.Json;
import io.slackwater.report.Report;
import io.slackwater.report.paste.SliderSettings;
import io.slackwater.report.paste.Snippet;
import io.slackwater.report.paste.Snippets;
import java.io.StringReader;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Fills a template with a result, scripts and styles, to make one standalone file. */
public final class HtmlReport {
  private static final List<String> STYLES =
      List.of(
          "theme", "layout", "controls", "tables", "marks", "charts", "replay", "blocks", "print");

  private HtmlReport() {}

  /** What a template can name. Only the title, the origin and the page are escaped there. */
  private record Slots(
      String title,
      Origin origin,
      @Nullable Page page,
      String blocks,
      String securityPolicy,
      String style,
      String data,
      List<String> scripts) {}

  /** What the scripts read. {@code settings} are by the place of their policy. */
  private record Data(
      @JsonUnwrapped Page page,
      Map<Integer, List<Snippet>> settings,
      List<SliderSettings> sliderSettings) {}

  /** The page of a replayed tape, with its charts. {@code settings} writes a policy to paste. */
  public static String of(
      Page page,
      Origin origin,
      Report report,
      Snippets snippets,
      Function<Policy, List<Snippet>> settings) {
    var offered = new TreeMap<Integer, List<Snippet>>();
    page.offered().forEach((place, policy) -> offered.put(place, settings.apply(policy)));
    List<SliderSettings> sliders =
        page.sliding() == null || page.tradeOff() == null
            ? List.of()
            : SliderSettings.of(snippets, page.sliding(), page.tradeOff().stops());
    String script = Modules.link("main.js", name -> Assets.own("script/" + name));
    return fill(
        "report",
        page.title(),
        origin,
        new Data(page, offered, sliders),
        report,
        List.of(Assets.chartLibrary(), script));
  }

  /** A page of text and tables, which needs no script. */
  public static String of(Conclusion conclusion, Origin origin, Report report) {
    return fill("blocks", conclusion.headline(), origin, null, report, List.of());
  }

  private static String fill(
      String template,
      String title,
      Origin origin,
      @Nullable Data shown,
      Report report,
      List<String> scripts) {
    String style =
        STYLES.stream().map(name -> Assets.own("style/" + name + ".css")).collect(joining());
    // With no "<" in the data, no text from a tape can end its element or open a comment.
    String data = shown == null ? "" : Printable.of(Json.compact(shown)).replace("<", "\\u003c");
    String securityPolicy =
        "default-src 'none'; %sstyle-src %s; img-src data:; base-uri 'none'; form-action 'none'"
            .formatted(
                scripts.isEmpty()
                    ? ""
                    : scripts.stream()
                        .map(HtmlReport::hashOf)
                        .collect(joining(" ", "script-src ", "; ")),
                hashOf(style));
    return Mustache.compiler()
        .withEscaper(text -> Escapers.HTML.escape(Printable.of(text)))
        .withFormatter(value -> value instanceof Enum<?> word ? Words.of(word) : value.toString())
        .withLoader(name -> new StringReader(Assets.own(name + ".mustache")))
        .compile(Assets.own(template + ".mustache"))
        .execute(
            new Slots(
                title,
                origin,
                shown == null ? null : shown.page(),
                HtmlBlocks.of(report),
                securityPolicy,
                style,
                data,
                scripts));
  }

  private static String hashOf(String source) {
    return "'sha256-" + Base64.getEncoder().encodeToString(DigestUtils.sha256(source)) + "'";
  }
}
