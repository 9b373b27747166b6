package io.slackwater.fuzz;

import io.slackwater.testbed.Messages;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.commons.io.IOUtils;

/** Avro, Protobuf and Parquet to start from. */
final class BinarySeeds {
  static final String AVRO =
      """
      {"type":"record","name":"R","fields":[{"name":"ts","type":{"type":"long","logicalType":"timestamp-millis"}},
      {"name":"value","type":{"type":"bytes","logicalType":"decimal","precision":9,"scale":2}},
      {"name":"tags","type":{"type":"map","values":{"type":"array","items":"string"}}},{"name":"next","type":["null","R"]}]}""";
  static final String PROTO =
      """
      syntax = "proto3"; package p; import "google/protobuf/timestamp.proto";
      message M { google.protobuf.Timestamp ts = 1; oneof o { double value = 2; M next = 3; }
      map<string, E> tags = 4; enum E { A = 0; B = 1; } repeated sint32 n = 5; }""";
  private static final byte[] DATUM =
      Messages.avro(
          Messages.schema(AVRO), "{'ts':1767225601000,'value':'a','tags':{'k':['v']},'next':null}");

  private BinarySeeds() {}

  /** Schema 1 is {@link #AVRO}, and 2 is {@link #PROTO}. */
  static List<byte[]> framedValues() {
    return List.of(
        Messages.framed(1, DATUM),
        Messages.framed(
            2, HexFormat.of().parseHex("000a060881f2d6ca061a0022050a016b10012a020102")));
  }

  static List<byte[]> containers() {
    var avro = new ByteArrayOutputStream();
    try (var writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer
          .create(Messages.schema(AVRO), avro, new byte[16])
          .appendEncoded(ByteBuffer.wrap(DATUM));
      writer.flush();
      return List.of(avro.toByteArray(), IOUtils.resourceToByteArray("/parquet/messages.parquet"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
