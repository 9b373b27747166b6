package io.slackwater.sql;

import io.slackwater.limit.HeapGuard;
import io.slackwater.limit.Limits;
import io.slackwater.message.BadInputException;
import io.slackwater.message.Notices;
import io.slackwater.message.OutOfMemory;
import io.slackwater.message.Printable;
import io.slackwater.message.Suggestions;
import io.slackwater.message.Words;
import io.slackwater.rows.TableTapes;
import io.slackwater.runner.seam.JobCapture;
import io.slackwater.settings.Settings;
import io.slackwater.sql.seam.QueryColumns;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.apache.flink.table.api.CompiledPlan;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.util.function.RunnableWithException;

/**
 * Takes a script through Flink's planner. Only statements known to touch nothing outside get there,
 * and each query is planned under the settings that stand before it.
 */
final class SqlPlanner {
  static final String NO_EFFECT = "SHOW|DESC|DESCRIBE|EXPLAIN|HELP|CLEAR|QUIT|EXIT";

  private static final String FUNCTION = "CREATE (TEMPORARY )?(SYSTEM )?FUNCTION";
  private static final String IN_MEMORY =
      "(CREATE|ALTER|DROP) (TEMPORARY )?(SYSTEM )?(VIEW|FUNCTION|DATABASE)";
  private static final String QUERY = "SELECT|WITH|VALUES|TABLE|\\(";

  final JobCapture capture;
  final TapeConnectors connectors;
  final Tables tables;

  /** In the order of the script. */
  final List<Query> queries = new ArrayList<>();

  private final List<Statement> script;
  private final StreamTableEnvironment flink;
  private final SqlSettings settings;
  private final Catalogs catalogs;
  private final UndeclaredSources undeclared;
  private final Notices notices;

  /**
   * One INSERT or SELECT.
   *
   * @param reads the places of the tables that it reads
   * @param submission makes it part of the job, under the settings that it was planned with
   */
  record Query(
      Statement statement,
      QueryPlan plan,
      RowsSink sink,
      ZoneId zone,
      Set<String> reads,
      RunnableWithException submission) {}

  SqlPlanner(
      List<Statement> script,
      ClassLoader loader,
      TableTapes tapes,
      Settings flags,
      Notices notices) {
    this.script = script;
    this.notices = notices;
    this.capture = new JobCapture(loader);
    this.flink =
        StreamTableEnvironment.create(
            capture,
            EnvironmentSettings.newInstance()
                .withClassLoader(loader)
                .withBuiltInCatalogName(Catalogs.UNUSED)
                .build());
    this.catalogs = new Catalogs(flink);
    var names = new TableNames(script, tapes.names());
    this.tables = new Tables(flink, script, catalogs, names);
    this.undeclared = new UndeclaredSources(script, tables, catalogs, names, tapes, notices);
    this.connectors = new TapeConnectors(script, names, catalogs, tapes, flags);
    this.settings = new SqlSettings(flink.getConfig().getConfiguration(), connectors.deployment);
    flink.loadModule("tapes", connectors);
    TapeFunctions.registerIn(flink);
    // Otherwise a compiled plan refuses a function that has fields.
    flink
        .getConfig()
        .set(
            TableConfigOptions.PLAN_COMPILE_CATALOG_OBJECTS,
            TableConfigOptions.CatalogPlanCompilation.IDENTIFIER);
  }

  void plan() {
    script.forEach(statement -> explained(statement, () -> runAssumingTables(statement)));
    // Each query follows those that fill what it reads. In a circle, the first reads a tape.
    for (var left = new ArrayList<>(queries); !left.isEmpty(); ) {
      Query next =
          left.stream()
              .filter(
                  query ->
                      left.stream()
                          .noneMatch(
                              other ->
                                  !other.equals(query)
                                      && query.reads().contains(other.sink().place)))
              .findFirst()
              .orElse(left.get(0));
      if (connectors.pipes.circular.addAll(
          left.stream().map(query -> query.sink().place).filter(next.reads()::contains).toList())) {
        connectors.deployment.warnings.add(
            next.statement().script().placeOf(next.statement())
                + ": this query feeds what it reads. That table is read from its tape alone.");
      }
      explained(next.statement(), next.submission());
      left.remove(next);
    }
  }

  private void explained(Statement statement, RunnableWithException work) {
    HeapGuard.PLANS.require(queries.size(), "plan");
    try {
      work.run();
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      OutOfMemory.rethrowIfBehind(e);
      throw SqlErrors.explained(e, statement, tables.declarations);
    }
  }

  private void runAssumingTables(Statement statement) throws Exception {
    try {
      catalogs.missed();
      run(statement);
    } catch (RuntimeException e) {
      if (e instanceof BadInputException || !undeclared.assumeFor(statement)) {
        throw e;
      }
      runAssumingTables(statement);
    }
  }

  private void run(Statement statement) throws Exception {
    SqlErrors.requireOne(statement);
    if (statement.isParagraph() || statement.opensWith("SET|RESET")) {
      settings.apply(statement);
      return;
    }
    if (statement.opensWith(NO_EFFECT) || catalogs.take(statement)) {
      return;
    }
    catalogs.provideFor(statement);
    connectors.reads.clear();
    if (statement.opensWith(Tables.INSERT)) {
      insert(statement);
    } else if (statement.opensWith(QUERY)) {
      long earlier = queries.stream().filter(query -> query.statement().opensWith(QUERY)).count();
      var columns = new QueryColumns(flink, statement.placedText());
      ObjectIdentifier sink =
          catalogs.identify(List.of(earlier == 0 ? "select" : "select " + (earlier + 1)));
      tables.declareSink(sink, columns.declared(), statement);
      add(columns.into(sink), statement);
    } else if (statement.opensWith(Tables.DDL)) {
      declareTable(statement);
    } else if (statement.opensWith(FUNCTION)) {
      declareFunction(statement);
    } else if (statement.opensWith(IN_MEMORY)) {
      flink.executeSql(statement.placedText());
    } else if (statement.opensWith("(UN)?LOAD MODULE|USE MODULES")) {
      connectors.deployment.warnings.add(
          "No module is loaded, so only Flink's own functions are there, and those of --jar.");
    } else if (statement.opensWith("(ADD|REMOVE) JAR")) {
      passOverJar(statement);
    } else {
      throw statement.problem(SqlErrors.unsupported(statement));
    }
  }

  private void insert(Statement statement) throws Exception {
    Statement named = statement.after(Tables.INSERT);
    String name = tables.nameOf(named);
    if (tables.declarations.containsKey(name)) {
      add(flink.compilePlanSql(statement.placedText()), statement);
      return;
    }
    Statement rest = named.afterName();
    rest = rest.opensWith("PARTITION") ? rest.from(1).afterItems() : rest;
    List<Statement> listed = rest.opensWith("\\( (" + QUERY + ")") ? List.of() : rest.items();
    Statement query = listed.isEmpty() ? rest : rest.afterItems();
    if (query.tokens().isEmpty()) {
      throw statement.problem("this INSERT has no query. Add its SELECT.");
    }
    var columns = new QueryColumns(flink, query.placedText());
    var declared = new LinkedHashMap<String, String>();
    columns
        .declared()
        .forEach(
            (own, type) ->
                declared.put(
                    declared.size() < listed.size() ? listed.get(declared.size()).name() : own,
                    type));
    notices
        .wrapping()
        .warn(
            "%s: no script declares the sink %s, so it takes the query's columns.%s"
                .formatted(
                    statement.script().placeOf(statement),
                    Printable.quoted(name),
                    Suggestions.didYouMean(name, tables.declarations.keySet())));
    ObjectIdentifier sink = catalogs.identify(named.path());
    tables.declareSink(sink, declared, statement);
    add(columns.into(sink), statement);
  }

  private void declareTable(Statement statement) throws Exception {
    int as = statement.outsideBrackets("AS");
    if (!statement.opensWith(TableNames.CREATE) || as + 1 >= statement.tokens().size()) {
      tables.declare(statement);
      return;
    }
    var columns = new QueryColumns(flink, statement.from(as + 1).placedText());
    ObjectIdentifier sink = catalogs.identify(statement.after(Tables.DDL).path());
    if (statement.opensWith("(CREATE OR )?REPLACE")) {
      flink.dropTable(sink.asSerializableString());
    }
    tables.declareFor(statement.upTo(as), columns.declared());
    add(columns.into(sink), statement);
  }

  private void declareFunction(Statement statement) {
    if (statement.find("LANGUAGE", "PYTHON").findAny().isPresent()) {
      throw statement.problem(
          "a Python function cannot be replayed. Only Java and Scala can, from --jar.");
    }
    int jars = statement.outsideBrackets("USING");
    if (jars < statement.tokens().size()) {
      passOverJar(statement.from(jars));
    }
    flink.executeSql(statement.upTo(jars).placedText());
  }

  private void passOverJar(Statement statement) {
    notices
        .wrapping()
        .note(
            statement.script().placeOf(statement)
                + ": this jar is not loaded. If it holds functions, name it with --jar.");
  }

  private void add(CompiledPlan compiled, Statement statement) throws Exception {
    var plan = new QueryPlan(compiled.asJsonString(), connectors.pipes::writersOf);
    plan.wallClockFunction()
        .ifPresent(
            function -> {
              throw SqlErrors.notRepeatable(function, statement);
            });
    if (plan.windowsPerEvent() > Limits.WINDOWS_PER_EVENT) {
      throw statement.problem(
          "this puts each event into %s windows, and the limit is %s. Use a longer slide or step."
              .formatted(
                  Words.number(plan.windowsPerEvent()), Words.number(Limits.WINDOWS_PER_EVENT)));
    }
    RowsSink sink = connectors.latestSink();
    connectors.pipes.expect(sink, plan);
    Runnable restoring = settings.saved();
    queries.add(
        new Query(
            statement,
            plan,
            sink,
            flink.getConfig().getLocalTimeZone(),
            Set.copyOf(connectors.reads),
            () -> {
              restoring.run();
              connectors.deployment.applyTo(capture);
              capture.upToExecution(compiled::execute);
            }));
  }
}
