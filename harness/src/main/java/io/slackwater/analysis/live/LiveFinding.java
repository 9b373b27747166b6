package io.slackwater.analysis.live;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.slackwater.finding.Finding;
import java.util.List;

/**
 * A finding of a running job. No cure has been tried, so its advice has the one for SQL and the one
 * for DataStream.
 *
 * @param commands those that would try the cure on a tape, as a shell takes them
 */
public record LiveFinding(@JsonUnwrapped Finding finding, List<String> commands) {}
