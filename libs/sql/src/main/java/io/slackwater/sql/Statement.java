package io.slackwater.sql;

import static java.util.stream.Collectors.joining;

import io.slackwater.message.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** One statement of a script, as its words and signs. Comments and hints are left out of those. */
record Statement(SqlScript script, List<Token> tokens) {
  /** A word, a literal or a sign, where it starts, and where the hints after it end. */
  record Token(String text, int start, int hintsEnd) {
    Token hintedUpTo(int offset) {
      return new Token(text, start, offset);
    }

    int end() {
      return start + text.length();
    }

    boolean is(String word) {
      return text.equalsIgnoreCase(word);
    }

    boolean names(String name) {
      return !text.startsWith("'") && unquoted().equals(name);
    }

    /** What a literal or an identifier stands for. */
    String unquoted() {
      String quote = text.substring(0, 1);
      return text.length() > 1 && "'`".contains(quote)
          ? text.substring(1, text.length() - 1).replace(quote + quote, quote)
          : text;
    }
  }

  /** Whether its first words, in capitals and joined by spaces, match the pattern. */
  boolean opensWith(String pattern) {
    return opening(pattern) > 0;
  }

  /** Without the first words, if they match. */
  Statement after(String pattern) {
    return from(opening(pattern));
  }

  /** Empty past the end, since a statement may be cut short anywhere. */
  Statement from(int index) {
    return new Statement(script, tokens.subList(Math.min(index, tokens.size()), tokens.size()));
  }

  Statement upTo(int index) {
    return new Statement(script, tokens.subList(0, index));
  }

  /** Each place where these words follow one another. */
  IntStream find(String... words) {
    return IntStream.rangeClosed(0, tokens.size() - words.length)
        .filter(
            at -> IntStream.range(0, words.length).allMatch(i -> tokens.get(at + i).is(words[i])));
  }

  /** The first of these words or signs outside all brackets, or else the end. */
  int outsideBrackets(String... words) {
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (depth == 0 && Stream.of(words).anyMatch(token::is)) {
        return i;
      }
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    }
    return tokens.size();
  }

  /** The last part of the dotted name with which it opens. */
  String name() {
    return tokens.isEmpty() ? "" : tokens.get(endOfName()).unquoted();
  }

  /** All the parts of that name. */
  List<String> path() {
    return IntStream.iterate(0, at -> at <= endOfName() && at < tokens.size(), at -> at + 2)
        .mapToObj(at -> tokens.get(at).unquoted())
        .toList();
  }

  Statement afterName() {
    return from(endOfName() + 1);
  }

  /** What commas divide in the brackets with which it opens, if it does. */
  List<Statement> items() {
    var items = new ArrayList<Statement>();
    for (Statement rest = this; rest.opensWith(items.isEmpty() ? "\\(" : ","); ) {
      int end = rest.from(1).outsideBrackets(",", ")") + 1;
      items.add(rest.upTo(end).from(1));
      rest = rest.from(end);
    }
    return items;
  }

  /** What follows those brackets. */
  Statement afterItems() {
    return from(from(1).outsideBrackets(")") + 2);
  }

  /** Whether it opens a paragraph of a notebook. */
  boolean isParagraph() {
    return tokens.get(0).text().matches("(?s)%.+");
  }

  String text() {
    return tokens.isEmpty() ? "" : script.text().substring(start(), end());
  }

  /**
   * As Flink is given it: with {@link StandIns} and these further edits, and on the same lines as
   * in the file.
   */
  String placedText(Edit... more) {
    var edits = new ArrayList<>(List.of(new Edit(0, start(), "")));
    edits.addAll(StandIns.in(this));
    edits.addAll(List.of(more));
    return Edit.apply(
        script.text().substring(0, end()),
        edits.stream().map(edit -> edit.keepingLines(script.text())).toList());
  }

  int start() {
    return tokens.get(0).start();
  }

  int end() {
    return tokens.get(tokens.size() - 1).hintsEnd();
  }

  BadInputException problem(String what) {
    return script.problem(script.lineAt(start()), what);
  }

  private int opening(String pattern) {
    String words =
        tokens.stream()
            .limit(10)
            .map(token -> token.text().replace(' ', '_') + " ")
            .collect(joining());
    Matcher found = Pattern.compile("(?i)(?:" + pattern + ") ").matcher(words);
    return found.lookingAt() ? StringUtils.countMatches(found.group(), ' ') : 0;
  }

  private int endOfName() {
    int last = 0;
    while (last + 2 < tokens.size() && tokens.get(last + 1).is(".")) {
      last += 2;
    }
    return last;
  }
}
