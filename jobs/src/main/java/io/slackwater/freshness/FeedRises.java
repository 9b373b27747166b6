package io.slackwater.freshness;

/** Event times at which one task saw a feed's watermark rise, in order. */
@SuppressWarnings("ArrayRecordComponent")
public record FeedRises(String feed, long[] eventTimesMillis) {}
