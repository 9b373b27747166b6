package io.slackwater.freshness;

/**
 * A feed's status at one moment of the wall clock.
 *
 * @param changed whether its alarm has just gone on or off
 */
public record FeedReport(FeedStatus status, long atMillis, boolean changed) {}
