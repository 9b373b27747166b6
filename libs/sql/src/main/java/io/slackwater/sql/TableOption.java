package io.slackwater.sql;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** One {@code 'key' = 'value'} of a table or a catalog, as the script has it. */
record TableOption(Statement.Token key, Statement.Token value) {
  /**
   * What the connectors of before Flink 1.11 are named by. Flink's planner refuses their own key.
   */
  static final String OLD_CONNECTOR = "old-connector";

  private static final Pattern OF_READING =
      Pattern.compile(
          "connector(\\.type)?|format\\.(type|field-delimiter)|scan\\.(watermark\\..*|parallelism|bounded\\.mode)"
              + "|properties\\.max\\.(partition\\.fetch\\.bytes|poll\\.records)|((key|value)\\.)?(format|fields(-include|-prefix)?|((\\w+-)?json|csv|avro|raw)\\..*)");
  private static final Pattern OF_PLACE =
      Pattern.compile(
          "(connector\\.)?(topic|path|properties\\.bootstrap\\.servers)|type|default-database");

  /** What a replay does with an option's value. */
  enum Use {
    NEEDED,
    /** It says which table or catalog this is. */
    IF_KNOWN,
    /** It may be a secret, so Flink is not given it and no message can show it. */
    NONE
  }

  static List<TableOption> in(Statement statement) {
    int opening = statement.outsideBrackets("WITH", "SET") + 1;
    if (!statement.opensWith("CREATE|ALTER|REPLACE")
        || opening >= statement.tokens().size()
        || !statement.tokens().get(opening).is("(")) {
      return List.of();
    }
    Statement rest = statement.from(opening + 1);
    Statement pairs = rest.upTo(rest.outsideBrackets(")"));
    return pairs
        .find("=")
        .filter(
            at ->
                at > 0
                    && pairs.tokens().get(at - 1).text().startsWith("'")
                    && at + 1 < pairs.tokens().size())
        .mapToObj(at -> new TableOption(pairs.tokens().get(at - 1), pairs.tokens().get(at + 1)))
        .toList();
  }

  static Optional<String> valueIn(Statement statement, String key) {
    return in(statement).stream()
        .filter(option -> option.key.unquoted().equals(key))
        .map(option -> option.value.unquoted())
        .findFirst();
  }

  static Use useOf(String key) {
    return OF_READING.matcher(key).matches()
        ? Use.NEEDED
        : OF_PLACE.matcher(key).matches() ? Use.IF_KNOWN : Use.NONE;
  }

  Use use() {
    return useOf(key.unquoted());
  }

  /** As Flink is given it. */
  Edit standIn() {
    String modern =
        switch (key.unquoted()) {
          case "connector.type" -> OLD_CONNECTOR;
          // The old JSON format spells times in its own way, so its fields are matched by name.
          case "format.type" -> value.is("'json'") ? "old-format" : "format";
          case "format.field-delimiter" -> "csv.field-delimiter";
          default -> key.unquoted().replaceFirst("^connector\\.", "");
        };
    // A value without its quotes is still to be refused.
    String given =
        value.text().startsWith("'")
            ? use() == Use.NONE ? "''" : value.text()
            : value.text().startsWith("${") ? "''" : "unquoted";
    return new Edit(
        key.start(), value.end(), "'%s' = %s".formatted(modern.replace("'", "''"), given));
  }
}
