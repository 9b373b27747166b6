package io.slackwater.replay;

/** What a pass over a tape found, with the data that it rests on. */
public record Surveyed<R>(TapeSummary tape, R value) {}
