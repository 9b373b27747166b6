package io.slackwater.analysis.doctor;

import java.util.List;

/** A feed that is off by whole hours: local time taken for UTC. */
final class TimeZoneCheck extends OffsetCheck {

  TimeZoneCheck(DelayProfile profile) {
    super(profile, Offset::zone);
  }

  @Override
  String code() {
    return "time-zone";
  }

  @Override
  String meaning() {
    return "as local time does when it is taken for UTC";
  }

  @Override
  String advice(boolean everyFeed) {
    return everyFeed
        ? "If the times carry no offset, name their zone with --time-zone. Otherwise have the producer write UTC, or its true offset."
        : "Have that producer write UTC, or its true offset. --time-zone cannot help, since it moves every feed.";
  }

  @Override
  List<Remedy> waits(long neededLagMillis) {
    return List.of(
        Remedy.backfill(profile.policy(), neededLagMillis),
        Remedy.allowedLateness(profile.policy(), neededLagMillis));
  }
}
