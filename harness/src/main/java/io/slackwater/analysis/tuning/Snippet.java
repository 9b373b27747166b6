package io.slackwater.analysis.tuning;

/** A policy in one engine's own words, ready to paste. */
public record Snippet(String title, String language, String text) {}
