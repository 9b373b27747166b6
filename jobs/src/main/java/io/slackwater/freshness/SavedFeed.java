package io.slackwater.freshness;

/** What the {@link FeedWatch} keeps of a feed. Savepoints hold it by this name. */
public record SavedFeed(String name, FeedHistory history, boolean alarm) {}
