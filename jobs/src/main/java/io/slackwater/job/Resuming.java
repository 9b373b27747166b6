package io.slackwater.job;

import io.slackwater.input.InputIdentity;
import io.slackwater.settings.Settings;
import io.slackwater.window.WatermarkReset;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the job may do to the state that it resumes from.
 *
 * @param anyway whether state that was saved for another topic, key, value or {@code where} is
 *     taken
 */
public record Resuming(boolean anyway, @Nullable WatermarkReset reset) {
  static Resuming from(Settings settings) {
    return new Resuming(
        settings.isOn(InputIdentity.RESUME_ANYWAY),
        settings
            .read(WatermarkReset.KEY, text -> WatermarkReset.parse(text, Instant.now()))
            .orElse(null));
  }
}
