package io.slackwater.tape.read;

import io.slackwater.decode.KafkaFields;
import io.slackwater.event.Role;
import io.slackwater.message.Words;
import io.slackwater.tape.Notices;
import io.slackwater.tape.guess.ReadPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Watches a pass for what the user should know before trusting its result. */
final class Warnings {
  private static final int MOST_TOPICS = 10;

  private final ReadPlan plan;
  private final ReaderSettings settings;
  private final Set<String> topics = new TreeSet<>();
  private final List<String> truncated = new ArrayList<>();
  private long tombstones;
  private boolean createTimes;
  private boolean lacksPartitions;
  private boolean delays;

  Warnings(ReadPlan plan, ReaderSettings settings) {
    this.plan = plan;
    this.settings = settings;
  }

  void add(Batch batch) {
    tombstones += batch.tombstones;
    createTimes |= batch.createTimes;
    lacksPartitions |= batch.lacksPartitions;
    if (topics.size() < MOST_TOPICS) {
      topics.addAll(batch.topics);
    }
    delays =
        delays
            || batch.events.stream()
                .anyMatch(event -> event.arrivalTimeMillis() != event.eventTimeMillis());
    if (batch.truncated) {
      String fault = batch.file.input().name() + " is truncated: its compressed data breaks off.";
      if (settings.strict()) {
        throw Notices.refusal(fault);
      }
      truncated.add(fault + " Using what came before.");
    }
  }

  void giveForFiles(Consumer<String> notices) {
    truncated.forEach(notices);
    if (tombstones > 0) {
      notices.accept("Skipped " + Words.count(tombstones, "tombstone") + ".");
    }
  }

  void giveForEvents(Consumer<String> notices) {
    boolean producersClock = createTimes && plan.fills(Role.ARRIVAL_TIME, KafkaFields.TIMESTAMP);
    if (producersClock) {
      notices.accept(
          "Warning: the arrival times are the producers' CreateTime, not when the broker got each message."
              + (delays ? "" : " They equal the event times throughout.")
              + " Delays may be hidden. Use LogAppendTime, or record the topic live.");
    } else if (!delays) {
      notices.accept(
          "Warning: every arrival time equals its event time, so the tape shows no delays.");
    }
    if (topics.size() > 1 && plan.fills(Role.PARTITION, KafkaFields.PARTITION)) {
      notices.accept(
          "Warning: partitions with the same number count as one, across the topics %s."
              .formatted(Notices.listed(topics)));
    }
    if (lacksPartitions) {
      notices.accept(
          "Warning: the dump names no Kafka partitions, so its order is kept as it stands.");
    }
  }
}
