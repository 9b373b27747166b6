package io.slackwater.window;

import io.slackwater.message.JobLog;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What a job on a live stream adds to its watermark: warnings, and a way to move it back. */
public record Supervision(JobLog log, @Nullable WatermarkReset reset) implements Serializable {}
