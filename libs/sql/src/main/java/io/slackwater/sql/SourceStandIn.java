package io.slackwater.sql;

import io.slackwater.sql.seam.LookupRows;
import io.slackwater.sql.seam.PipedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

/**
 * Stands in for any source: Flink's Kafka table, which is never started, or else the INSERTs that
 * fill it.
 */
class SourceStandIn implements ScanTableSource, SupportsReadingMetadata, SupportsWatermarkPushDown {
  private final Origin origin;
  private final ScanTableSource kafka;
  private WatermarkStrategy<RowData> strategy = WatermarkStrategy.noWatermarks();
  private List<String> metadataKeys = List.of();
  private RowType columns;

  /**
   * What all copies of a source share.
   *
   * @param places where an INSERT has to write for this table to read it; none if it has a tape of
   *     its own
   * @param contents the rows for a lookup, as JSON that has these columns
   */
  record Origin(
      ObjectIdentifier identifier,
      String name,
      ResolvedSchema schema,
      List<String> places,
      Pipes pipes,
      ChangelogMode changes,
      Function<RowType, List<byte[]>> contents) {}

  /** One whose connector can also look rows up. */
  static final class WithLookups extends SourceStandIn implements LookupTableSource {
    WithLookups(Origin origin, ScanTableSource kafka) {
      super(origin, kafka);
    }

    @Override
    public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
      int[] key = Stream.of(context.getKeys()).mapToInt(path -> path[0]).toArray();
      RowType columns = super.columns;
      int[] primaryKey =
          super.origin.schema().getPrimaryKey().stream()
              .flatMap(it -> it.getColumns().stream())
              .mapToInt(columns::getFieldIndex)
              .toArray();
      return LookupFunctionProvider.of(
          new LookupRows(
              super.origin.name(),
              columns,
              primaryKey,
              key,
              super.origin.contents().apply(columns)));
    }
  }

  SourceStandIn(Origin origin, ScanTableSource kafka) {
    this.origin = origin;
    this.kafka = kafka;
    this.columns = (RowType) origin.schema().toPhysicalRowDataType().getLogicalType();
  }

  @Override
  public ChangelogMode getChangelogMode() {
    return origin.changes();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    if (!origin.pipes().fills(origin.places())) {
      return kafka.getScanRuntimeProvider(context);
    }
    var fields = new ArrayList<>(columns.getFields());
    for (int i = 0, at = fields.size() - metadataKeys.size(); i < metadataKeys.size(); i++, at++) {
      fields.set(
          at,
          new RowType.RowField(PipedRows.nameOf(metadataKeys.get(i)), fields.get(at).getType()));
    }
    return new DataStreamScanProvider() {
      @Override
      public DataStream<RowData> produceDataStream(
          ProviderContext unused, StreamExecutionEnvironment flink) {
        return origin
            .pipes()
            .read(origin, new RowType(fields), context.createTypeInformation(columns), strategy);
      }

      @Override
      public boolean isBounded() {
        return false;
      }
    };
  }

  @Override
  public Map<String, DataType> listReadableMetadata() {
    return ((SupportsReadingMetadata) kafka).listReadableMetadata();
  }

  @Override
  public void applyReadableMetadata(List<String> keys, DataType produced) {
    metadataKeys = keys;
    columns = (RowType) produced.getLogicalType();
    ((SupportsReadingMetadata) kafka).applyReadableMetadata(keys, produced);
  }

  @Override
  public boolean supportsMetadataProjection() {
    return false;
  }

  @Override
  public void applyWatermark(WatermarkStrategy<RowData> pushedDown) {
    strategy = pushedDown;
    ((SupportsWatermarkPushDown) kafka).applyWatermark(pushedDown);
  }

  @Override
  public DynamicTableSource copy() {
    var own = (ScanTableSource) kafka.copy();
    SourceStandIn copy =
        this instanceof WithLookups ? new WithLookups(origin, own) : new SourceStandIn(origin, own);
    copy.strategy = strategy;
    copy.metadataKeys = metadataKeys;
    copy.columns = columns;
    return copy;
  }

  @Override
  public String asSummaryString() {
    return origin.name();
  }
}
