package io.slackwater.report.html;

import static java.util.stream.Collectors.joining;

import com.samskivert.mustache.Mustache;
import io.slackwater.message.Words;
import io.slackwater.report.Json;
import io.slackwater.report.html.model.Page;
import java.util.Base64;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/** Fills the template with a page's data, scripts and styles, to make one standalone file. */
public final class HtmlReport {
  private static final List<String> STYLES =
      List.of("theme", "layout", "controls", "tables", "marks", "charts", "replay", "print");

  private HtmlReport() {}

  /** What the template can name. All but the page are written as they are. */
  private record Slots(
      Page page, String securityPolicy, String style, String data, String library, String script) {}

  public static String of(Page page) {
    String style =
        STYLES.stream().map(name -> Assets.own("style/" + name + ".css")).collect(joining());
    String library = Assets.chartLibrary();
    String script = Modules.link("main.js", name -> Assets.own("script/" + name));
    // With no "<" in the data, no text from a tape can end its element or open a comment.
    String data = Json.compact(page).replace("<", "\\u003c");
    String securityPolicy =
        "default-src 'none'; script-src %s %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'"
            .formatted(hashOf(library), hashOf(script), hashOf(style));
    return Mustache.compiler()
        .withFormatter(value -> value instanceof Enum<?> word ? Words.of(word) : value.toString())
        .compile(Assets.own("report.mustache"))
        .execute(new Slots(page, securityPolicy, style, data, library, script));
  }

  private static String hashOf(String source) {
    return "'sha256-" + Base64.getEncoder().encodeToString(DigestUtils.sha256(source)) + "'";
  }
}
