package io.slackwater.job;

import io.slackwater.message.BadInputException;
import io.slackwater.message.RunFailedException;
import io.slackwater.settings.Settings;
import io.slackwater.settings.SettingsFile;
import java.nio.file.Path;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The entry point of {@code flink run slackwater-job.jar job.yaml}. */
public final class JobMain {
  private static final Logger LOG = LoggerFactory.getLogger(JobMain.class);

  private JobMain() {}

  public static void main(String[] args) throws Exception {
    var flink = StreamExecutionEnvironment.getExecutionEnvironment();
    try {
      if (args.length != 1) {
        throw new BadInputException("Name one job file: flink run slackwater-job.jar job.yaml");
      }
      Settings file = SettingsFile.read(Path.of(args[0]));
      file.requireKnown(JobSettings.FILE_KEYS);
      file.monthWarnings().forEach(JobMain::notice);
      JobSettings job = JobSettings.from(file).prepared(JobMain::notice);
      if (job.checkpoints().folder() == null
          && flink
              .getConfiguration()
              .getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
              .isEmpty()) {
        notice(
            "Neither the job nor the cluster has a checkpoint folder, so state is kept in the JobManager's memory and may not pass 5 MB. Set checkpoint-dir.");
      }
      ProductionJob.addTo(flink, job);
      flink.execute(job.name());
    } catch (BadInputException | RunFailedException e) {
      // Flink prints what main throws, and exiting here could stop a JobManager.
      var refusal = new IllegalArgumentException(e.getMessage());
      refusal.setStackTrace(new StackTraceElement[0]);
      throw refusal;
    }
  }

  // The flink command logs to a file, and a JobManager's standard error is seldom read.
  private static void notice(String message) {
    System.err.println(message);
    LOG.warn(message);
  }
}
