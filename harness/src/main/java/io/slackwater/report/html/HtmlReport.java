package io.slackwater.report.html;

import static java.util.stream.Collectors.joining;

import com.samskivert.mustache.Mustache;
import io.slackwater.analysis.Conclusion;
import io.slackwater.message.Words;
import io.slackwater.report.HtmlBlocks;
import io.slackwater.report.Json;
import io.slackwater.report.Report;
import io.slackwater.report.html.model.Page;
import java.io.StringReader;
import java.util.Base64;
import java.util.List;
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
      Page.Origin origin,
      @Nullable Page page,
      String blocks,
      String securityPolicy,
      String style,
      String data,
      List<String> scripts) {}

  /** The page of a replayed tape, with its charts. */
  public static String of(Page page, Report report) {
    String script = Modules.link("main.js", name -> Assets.own("script/" + name));
    return fill(
        "report",
        page.title(),
        page.origin(),
        page,
        report,
        List.of(Assets.chartLibrary(), script));
  }

  /** A page of text and tables, which needs no script. */
  public static String of(Conclusion conclusion, Page.Origin origin, Report report) {
    return fill("blocks", conclusion.headline(), origin, null, report, List.of());
  }

  private static String fill(
      String template,
      String title,
      Page.Origin origin,
      @Nullable Page page,
      Report report,
      List<String> scripts) {
    String style =
        STYLES.stream().map(name -> Assets.own("style/" + name + ".css")).collect(joining());
    // With no "<" in the data, no text from a tape can end its element or open a comment.
    String data = page == null ? "" : Json.compact(page).replace("<", "\\u003c");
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
        .withFormatter(value -> value instanceof Enum<?> word ? Words.of(word) : value.toString())
        .withLoader(name -> new StringReader(Assets.own(name + ".mustache")))
        .compile(Assets.own(template + ".mustache"))
        .execute(
            new Slots(
                title, origin, page, HtmlBlocks.of(report), securityPolicy, style, data, scripts));
  }

  private static String hashOf(String source) {
    return "'sha256-" + Base64.getEncoder().encodeToString(DigestUtils.sha256(source)) + "'";
  }
}
