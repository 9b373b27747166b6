package io.slackwater.profile;

import io.slackwater.settings.Key;
import java.io.Serializable;
import java.time.Duration;

/**
 * Where a job publishes its needed lags, and how often.
 *
 * @param showsEvery the interval, or that of the checkpoints which commit it if that is longer
 */
public record ProfileSettings(
    String job, String topic, String freshnessTopic, Duration interval, Duration showsEvery)
    implements Serializable {

  public static final Key TOPIC =
      new Key("profile-topic", "TOPIC", "Where the job publishes its needed lags, for status.");
  public static final Key INTERVAL =
      new Key("profile-interval", "DURATION", "How often it does. Default: 5m.");
  public static final Duration DEFAULT_INTERVAL = Duration.ofMinutes(5);
}
