package io.slackwater.sql;

import io.slackwater.message.BadInputException;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.Printable;
import io.slackwater.tape.format.InputFile;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** A file of Flink SQL. Flink parses one statement at a time, so this cuts it into them. */
public final class SqlScript {
  private static final int MOST_BYTES = 1 << 20;
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<hint>/\\*\\+(?s:.*?)\\*/)|(?<comment>(?:--|//)[^\\n]*+|/\\*(?s:.*?)\\*/)|(?<unclosed>/\\*)"
              + "|(?<paragraph>(?m:^)%(?:flink\\.[sb]sql(?:\\([^)]*+\\))?|(?:flink|md|sh|python)\\b(?s:.*?)(?=\\n%\\w|\\z)))"
              + "|'[^']*+(?:''[^']*+)*+'|`[^`]*+(?:``[^`]*+)*+`|(?:\\$\\{[^}\\n]{1,200}+}|[\\p{L}\\p{N}_$])++|\\S");

  private final String name;
  private final String written;
  private final List<Edit> fills;
  private final String text;

  SqlScript(String name, String written) {
    this(name, written, List.of());
  }

  private SqlScript(String name, String written, List<Edit> fills) {
    this.name = name;
    this.written = written;
    this.fills = fills;
    this.text = Edit.apply(written, fills);
  }

  public static SqlScript read(Path path, Charset encoding) {
    try (InputFile file = InputFile.all(List.of(path), InputStream.nullInputStream()).get(0)) {
      return new SqlScript(file.name(), file.text(MOST_BYTES, encoding));
    }
  }

  /** With the variables that a replay needs filled in. */
  public SqlScript with(Map<String, String> variables) {
    return new SqlScript(name, written, Placeholders.fills(this, variables));
  }

  public String name() {
    return name;
  }

  String text() {
    return text;
  }

  /** The file as it was written, variables and all, with these edits of its filled-in text. */
  String rewritten(List<Edit> edits) {
    return Edit.apply(
        written,
        edits.stream()
            .map(it -> new Edit(asWritten(it.start()), asWritten(it.end()), it.text()))
            .toList());
  }

  private int asWritten(int offset) {
    int at = offset;
    for (Edit fill : fills) {
      if (at >= fill.start() + fill.text().length()) {
        at += fill.end() - fill.start() - fill.text().length();
      } else if (at > fill.start()) {
        throw problem(
            lineAt(offset),
            "this watermark comes from %s, so change it where that is set."
                .formatted(Printable.of(written.substring(fill.start(), fill.end()))));
      }
    }
    return at;
  }

  /**
   * The inserts of a statement set come one by one, without the words around them. What opens a
   * paragraph of a notebook is a statement of one word.
   */
  List<Statement> statements() {
    var statements = new ArrayList<Statement>();
    var tokens = new ArrayList<Statement.Token>();
    Matcher token = TOKEN.matcher(text);
    for (boolean more = true; more; ) {
      more = token.find();
      boolean opensParagraph = more && token.group("paragraph") != null;
      if (!more || opensParagraph || token.group().equals(";")) {
        statements.add(
            new Statement(this, List.copyOf(tokens))
                .after(
                    "(EXECUTE )?STATEMENT SET BEGIN|BEGIN STATEMENT SET|END|EXECUTE(?= INSERT| SELECT)"));
        tokens.clear();
        if (opensParagraph) {
          statements.add(
              new Statement(
                  this, List.of(new Statement.Token(token.group(), token.start(), token.end()))));
        }
      } else if (token.group("hint") != null) {
        if (!tokens.isEmpty()) {
          tokens.add(tokens.remove(tokens.size() - 1).hintedUpTo(token.end()));
        }
      } else if (token.group("unclosed") != null) {
        throw problem(lineAt(token.start()), "this comment is never closed. End it with */.");
      } else if (token.group("comment") == null) {
        tokens.add(new Statement.Token(token.group(), token.start(), token.end()));
      }
    }
    return statements.stream().filter(statement -> !statement.tokens().isEmpty()).toList();
  }

  int lineAt(int offset) {
    return StringUtils.countMatches(text.substring(0, offset), '\n') + 1;
  }

  BadInputException problem(int line, String what) {
    return Paragraphs.refusal(name + ":" + line + ": " + what);
  }

  String placeOf(Statement statement) {
    return name + ":" + lineAt(statement.start());
  }
}
