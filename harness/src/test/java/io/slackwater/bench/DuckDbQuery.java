package io.slackwater.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Counts one policy's late events in DuckDB. It prints the query's seconds, and the count. */
public final class DuckDbQuery {
  private static final String LAG_OF_ONE_SECOND =
      """
      SELECT sum(late) FROM (
        SELECT count(*) AS received, count(*) FILTER (frontier - 1000 >= window_end) AS late
        FROM (
          SELECT (event_time // 60000 + 1) * 60000 AS window_end,
                 max(event_time) OVER (ROWS UNBOUNDED PRECEDING) AS frontier
          FROM read_json('%s', format = 'newline_delimited', columns = {event_time: 'BIGINT'}))
        GROUP BY window_end)
      """;

  private DuckDbQuery() {}

  public static void main(String[] args) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      statement.execute("SET threads = 2");
      long started = System.nanoTime();
      try (ResultSet late = statement.executeQuery(LAG_OF_ONE_SECOND.formatted(args[0]))) {
        late.next();
        System.out.print((System.nanoTime() - started) / 1e9 + " " + late.getLong(1));
      }
    }
  }
}
