package io.slackwater.bench;

import example.TotalsJob;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.table.api.TableEnvironment;

/** Runs the script that the one argument names, once, on an embedded Flink with two tasks. */
public final class PlainSql {
  private PlainSql() {}

  public static void main(String[] args) throws Exception {
    var tables =
        TableEnvironment.create(TotalsJob.loopback().set(CoreOptions.DEFAULT_PARALLELISM, 2));
    for (String statement : Files.readString(Path.of(args[0])).split(";", -1)) {
      tables.executeSql(statement).await();
    }
  }
}
