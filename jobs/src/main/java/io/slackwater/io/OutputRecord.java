package io.slackwater.io;

import org.jspecify.annotations.Nullable;

/**
 * One record on its way out. Both parts are JSON.
 *
 * @param value null for a tombstone
 */
public record OutputRecord(String key, @Nullable String value) {}
