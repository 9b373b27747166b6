package io.slackwater.tape.read;

import io.slackwater.message.UnreadableException;

/**
 * A record that could not be read.
 *
 * @param text the record itself, if rejects are kept
 */
record Rejection(long line, UnreadableException fault, String text) {}
