package io.slackwater.tape;

import io.slackwater.decode.Decoded;
import io.slackwater.decode.KafkaMessage;

/**
 * One record with its content, whether it is readable or not.
 *
 * @param file as the user named it
 * @param message for a Kafka dump, the message; else the record as a JSON value, with an empty
 *     topic, -1 for partition and offset, and no timestamp or key
 * @param decoded an event here has its line, and position 0
 */
public record TapeRecord(String file, long line, KafkaMessage message, Decoded decoded) {}
