package io.slackwater.tape.read;

/**
 * A record that could not be read.
 *
 * @param text the record itself, if rejects are kept
 */
record Rejection(long line, String reason, String text) {}
