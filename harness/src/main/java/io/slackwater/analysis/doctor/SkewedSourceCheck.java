package io.slackwater.analysis.doctor;

import java.util.List;

/** A feed whose clock keeps a steady distance from the others'. */
final class SkewedSourceCheck extends OffsetCheck {

  SkewedSourceCheck(DelayProfile profile) {
    super(profile, offset -> !offset.zone());
  }

  @Override
  String code() {
    return "skewed-source";
  }

  @Override
  String meaning() {
    return "steadily";
  }

  @Override
  String advice(boolean everyFeed) {
    return everyFeed
        ? "Synchronise the clocks. As every feed is off, look first at the one that stamps the arrivals."
        : "Synchronise that clock, or if it is behind, look for a fixed hold-up on its way. A setting can stop the loss, but not put its events in the right windows.";
  }

  @Override
  List<Remedy> waits(long neededLagMillis) {
    return List.of(
        Remedy.lag(profile.policy(), neededLagMillis),
        Remedy.allowedLateness(profile.policy(), neededLagMillis));
  }
}
