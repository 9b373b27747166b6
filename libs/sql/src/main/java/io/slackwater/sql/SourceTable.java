package io.slackwater.sql;

import io.slackwater.limit.HeapGuard;
import io.slackwater.message.Notices;
import io.slackwater.message.Paragraphs;
import io.slackwater.message.UnreadableException;
import io.slackwater.policy.Partitioning;
import io.slackwater.rows.TableSummary;
import io.slackwater.runner.MessageReader;
import io.slackwater.runner.Rejections;
import io.slackwater.runner.SourceRecords;
import io.slackwater.runner.seam.CapturedJob;
import io.slackwater.sql.seam.LookupRows;
import io.slackwater.sql.seam.RowTimes;
import io.slackwater.sql.seam.TableSources;
import io.slackwater.tape.TapeMessages;
import io.slackwater.time.Instants;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** A table that the script reads, and its tape as each scan of it decodes that. */
final class SourceTable implements AutoCloseable {
  final String name;
  final @Nullable WatermarkClause watermark;
  final Map<Integer, SourceRecords<RowData>> scans = new LinkedHashMap<>();
  final TapeMessages tape;
  private final TableFormat format;
  private final Rejections rejections;
  private @Nullable List<byte[]> contents;

  SourceTable(
      String name,
      @Nullable WatermarkClause watermark,
      TapeMessages tape,
      TableFormat format,
      boolean strict) {
    this.name = name;
    this.watermark = watermark;
    this.tape = tape;
    this.format = format;
    this.rejections = new Rejections(MessageReader.prefixOf(tape), strict);
  }

  void decode(
      CapturedJob job,
      CapturedJob.Assigner<RowData> source,
      TapeConnectors.Scan scan,
      DoubleConsumer progress) {
    // Flink's assigner knows none of the table's own options for watermarks.
    WatermarkStrategy<RowData> strategy =
        scan.setup().perReader()
            ? RowTimes.withIdleness(source.strategy(), scan.idleTimeout())
            : source.strategy();
    var records =
        new SourceRecords<>(
            job,
            source.with(strategy),
            name,
            () -> RowTimes.of(job.copy(strategy)),
            tape.layout().partitions(),
            scan.setup(),
            rejections);
    scans.put(source.node(), records);
    HeapGuard.PLANS.require(scans.size(), "scan");
    new MessageReader<>(job, TableSources.revealingDeserializerOf(source), records)
        .readAllAtOnce(tape, scan.format(), progress);
  }

  /** For a lookup: each row that fits these columns, as JSON. */
  List<byte[]> contents(RowType columns) {
    if (contents == null) {
      var rows = new ArrayList<byte[]>();
      DeserializationSchema<RowData> reader = LookupRows.reader(columns);
      MessageReader.forEach(
          tape,
          (record, place) -> {
            try {
              byte[] json = format.apply(record.message()).value();
              if (json != null && reader.deserialize(json) != null) {
                HeapGuard.ROWS.require(rows.size(), rows.size() + 1L);
                rows.add(json);
              }
            } catch (IOException | UnreadableException e) {
              rejections.add(place, "the job cannot read this record", e);
            }
          });
      contents = rows;
    }
    return contents;
  }

  /** Refuses a tape that does not fit the table, and warns of one that fits in part. */
  void check(Partitioning partitioning, Notices notices) {
    requireMostlyReadable();
    if (!format.unmatched().isEmpty()) {
      notices.warn(
          "%s has no field for these columns of %s, so they are null: %s.%s"
              .formatted(
                  tapeName(), name, Paragraphs.listed(format.unmatched()), format.suggestion()));
    }
    if (scans.isEmpty()) {
      return;
    }
    if (watermark != null && records().newestMillis() == Instants.NONE) {
      throw watermark
          .expression()
          .problem(
              "the event time of %s is null in every record of %s. Is it that table's tape?"
                  .formatted(name, tapeName()));
    }
    records().checkClock(tapeName(), partitioning, notices);
  }

  /** Call it after a run, which may reject more. */
  void tellRejections(Notices notices) {
    requireMostlyReadable();
    rejections.tell(notices, name);
  }

  SourceRecords<RowData> records() {
    return scans.values().iterator().next();
  }

  String tapeName() {
    return String.join(", ", tape.provenance().files());
  }

  TableSummary summary() {
    return TableSummary.of(
        name,
        tape,
        rejections.count(),
        watermark == null ? null : watermark.lagMillis(),
        scans.isEmpty() ? null : Instants.orNull(records().oldestMillis()),
        scans.isEmpty() ? null : Instants.orNull(records().newestMillis()),
        watermark == null ? null : records().silentPartition().orElse(null));
  }

  @Override
  public void close() {
    scans.values().forEach(SourceRecords::close);
  }

  private void requireMostlyReadable() {
    rejections.requireFew(
        tape,
        name,
        !format.isOwn() && tape.values().areMessages()
            ? " If its values are binary and it stores no schemas, give --schema-registry or --schema."
            : "");
  }
}
