package io.slackwater.event;

/** What a field means to Slackwater. */
public enum Role {
  EVENT_TIME,
  ARRIVAL_TIME,
  KEY,
  PARTITION,
  SOURCE,
  ID,
  VALUE,
  WATERMARK,
  RETRACT
}
