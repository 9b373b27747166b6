package io.slackwater.seam;

import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Turns a job into what a MiniCluster takes, by way of Flink's internal stream graph. */
public final class JobGraphs {
  private JobGraphs() {}

  public static JobGraph of(StreamExecutionEnvironment job) {
    return job.getStreamGraph().getJobGraph();
  }
}
