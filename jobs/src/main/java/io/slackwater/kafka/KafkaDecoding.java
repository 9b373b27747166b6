package io.slackwater.kafka;

import static java.util.Objects.requireNonNull;

import io.slackwater.decode.Encoding;
import io.slackwater.decode.FieldMapping;
import io.slackwater.decode.KafkaMessage;
import io.slackwater.decode.MessageDecoder;
import io.slackwater.input.Incoming;
import io.slackwater.time.Instants;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Decodes inside the source, since each partition's watermark needs the event time. */
public final class KafkaDecoding implements KafkaRecordDeserializationSchema<Incoming> {
  private static final long serialVersionUID = 1L;

  private final FieldMapping mapping;
  private final Encoding encoding;
  private transient @Nullable MessageDecoder decoder;

  KafkaDecoding(FieldMapping mapping, Encoding encoding) {
    this.mapping = mapping;
    this.encoding = encoding;
  }

  /** The record, free of the client's types. */
  public static KafkaMessage message(ConsumerRecord<byte[], byte[]> record) {
    Header[] given = record.headers().toArray();
    List<KafkaMessage.Header> headers =
        given.length == 0
            ? List.of()
            : Stream.of(given)
                .map(header -> new KafkaMessage.Header(header.key(), header.value()))
                .toList();
    long timestamp = record.timestamp() < 0 ? Instants.NONE : record.timestamp();
    return new KafkaMessage(
        record.topic(),
        record.partition(),
        record.offset(),
        timestamp,
        record.key(),
        record.value(),
        headers);
  }

  @Override
  public void open(DeserializationSchema.InitializationContext context) {
    decoder = new MessageDecoder(mapping, encoding);
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Incoming> out) {
    requireNonNull(decoder)
        .decode(message(record), (message, decoded) -> out.collect(Incoming.of(message, decoded)));
  }

  @Override
  public TypeInformation<Incoming> getProducedType() {
    return Incoming.TYPE;
  }
}
