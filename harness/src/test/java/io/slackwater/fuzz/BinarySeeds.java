package io.slackwater.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.slackwater.testbed.Messages;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.function.Failable;

/** Avro, Protobuf, Parquet and jars to start from. */
final class BinarySeeds {
  static final String AVRO =
      """
      {"type":"record","name":"R","fields":[{"name":"ts","type":{"type":"long","logicalType":"timestamp-millis"}},
      {"name":"value","type":{"type":"bytes","logicalType":"decimal","precision":9,"scale":2}},
      {"name":"tags","type":{"type":"map","values":{"type":"array","items":"string"}}},{"name":"next","type":["null","R"]}]}""";
  static final String PROTO =
      """
      syntax = "proto3"; package p; import "google/protobuf/timestamp.proto"; import "google/type/money.proto";
      message M { google.protobuf.Timestamp ts = 1; oneof o { double value = 2; M next = 3; }
      map<string, E> tags = 4; enum E { A = 0; B = 1; } repeated sint32 n = 5; google.type.Money cost = 6; }""";
  static final byte[] PARQUET =
      Failable.get(() -> IOUtils.resourceToByteArray("/parquet/messages.parquet"));
  private static final byte[] DATUM =
      Messages.avro(
          Messages.schema(AVRO), "{'ts':1767225601000,'value':'a','tags':{'k':['v']},'next':null}");

  private BinarySeeds() {}

  /** Schema 1 is {@link #AVRO}, and 2 is {@link #PROTO}. */
  static List<byte[]> framedValues() {
    return List.of(
        Messages.framed(1, DATUM),
        Messages.framed(
            2,
            HexFormat.of().parseHex("000a060881f2d6ca061a0022050a016b10012a020102320410031805")));
  }

  static List<byte[]> containers() {
    return List.of(avroFile(AVRO, DATUM), PARQUET);
  }

  /** The table's metadata, its list of manifests, the one manifest, and the hint. */
  static List<byte[]> iceberg() {
    String metadata =
"""
{"format-version":2,"current-snapshot-id":1,"current-schema-id":0,"properties":{"schema.name-mapping.default":"[{\\"field-id\\":1,\\"names\\":[\\"timestamp\\"]}]"},
"schemas":[{"schema-id":0,"fields":[{"id":1,"name":"ts","type":"timestamptz"},{"id":2,"name":"key","type":"string","initial-default":"b"}]}],
"partition-specs":[{"spec-id":0,"fields":[{"source-id":2,"transform":"identity"}]}],
"snapshots":[{"snapshot-id":1,"timestamp-ms":5,"manifest-list":"s3://b/t/list","summary":{"operation":"append"}}]}""";
    String list =
"""
{'type':'record','name':'L','fields':[{'name':'manifest_path','type':'string'},{'name':'sequence_number','type':'long'}]}""";
    String manifest =
"""
{'type':'record','name':'M','fields':[{'name':'status','type':'int'},{'name':'data_file','type':{'type':'record','name':'F','fields':[
{'name':'content','type':'int'},{'name':'file_path','type':'string'},{'name':'file_format','type':'string'},{'name':'partition','type':{'type':'map','values':'string'}}]}}]}""";
    String entry =
        "{'status':1,'data_file':{'content':0,'file_path':'k=a/rows.parquet','file_format':'PARQUET','partition':{'k':'a'}}}";
    return List.of(
        String.join(
                FolderChecks.NEXT_FILE,
                metadata,
                avroText(list, "{'manifest_path':'manifest','sequence_number':1}"),
                avroText(manifest, entry),
                "1")
            .getBytes(ISO_8859_1));
  }

  /** One is not compressed, so that its texts can be mutated. */
  static List<byte[]> jars() {
    return List.of(jar(Deflater.NO_COMPRESSION), jar(Deflater.BEST_SPEED));
  }

  private static byte[] jar(int compression) {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      zip.setLevel(compression);
      zip.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
      zip.write("Manifest-Version: 1.0\nMain-Class: a.B\n\nName: a\nK: v\n".getBytes(ISO_8859_1));
      zip.putNextEntry(new ZipEntry("META-INF/maven/a/b/pom.xml"));
      zip.write("<flink.version>1.20.1".getBytes(ISO_8859_1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static String avroText(String schema, String datum) {
    return new String(avroFile(schema, Messages.avro(Messages.schema(schema), datum)), ISO_8859_1);
  }

  private static byte[] avroFile(String schema, byte[] datum) {
    var bytes = new ByteArrayOutputStream();
    try (var writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer
          .create(Messages.schema(schema), bytes, new byte[16])
          .appendEncoded(ByteBuffer.wrap(datum));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
