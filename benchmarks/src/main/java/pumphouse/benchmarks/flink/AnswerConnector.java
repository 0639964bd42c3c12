package pumphouse.benchmarks.flink;

import static java.util.Objects.requireNonNull;

import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;
import pumphouse.benchmarks.job.Answer;

/** A table whose rows go into the run's answer. A primary key must be its first columns. */
public final class AnswerConnector extends Connector implements DynamicTableSinkFactory {
    public AnswerConnector() {
        super("answer");
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context table) {
        return new AnswerTable(
                table.getPhysicalRowDataType().getChildren().stream()
                        .map(column -> column.getLogicalType().getTypeRoot())
                        .toArray(LogicalTypeRoot[]::new),
                table.getPrimaryKeyIndexes().length);
    }

    private record AnswerTable(LogicalTypeRoot[] types, int keyColumns) implements DynamicTableSink {
        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            return SinkV2Provider.of(new Checksum(types, keyColumns));
        }

        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return keyColumns == 0 ? ChangelogMode.insertOnly() : ChangelogMode.upsert();
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "answer";
        }
    }

    private static final class Checksum implements Sink<RowData>, SinkWriter<RowData> {
        private final LogicalTypeRoot[] types;
        private final int keyColumns;
        private transient Answer.@Nullable Builder builder;

        Checksum(LogicalTypeRoot[] types, int keyColumns) {
            this.types = types;
            this.keyColumns = keyColumns;
        }

        @Override
        public SinkWriter<RowData> createWriter(WriterInitContext context) {
            builder = FlinkRun.startAnswer(keyColumns);
            return this;
        }

        @Override
        public void write(RowData row, SinkWriter.Context context) {
            if (row.getRowKind() == RowKind.DELETE) {
                // No query loses a key for good. If one did, the answers would differ.
                return;
            }
            Answer.Builder answer = requireNonNull(builder);
            for (int column = 0; column < types.length; column++) {
                if (row.isNullAt(column)) {
                    answer.addNull();
                    continue;
                }
                switch (types[column]) {
                    case INTEGER -> answer.add(row.getInt(column));
                    case BIGINT -> answer.add(row.getLong(column));
                    case DECIMAL -> answer.add(row.getDecimal(column, 18, 3).toUnscaledLong());
                    case VARCHAR -> answer.add(row.getString(column).toString());
                    case TIMESTAMP_WITHOUT_TIME_ZONE ->
                        answer.add(row.getTimestamp(column, 3).getMillisecond());
                    default -> throw new IllegalStateException("no checksum is defined for " + types[column]);
                }
            }
            answer.endRow();
        }

        @Override
        public void flush(boolean endOfInput) {
            FlinkRun.lastRowWritten();
        }

        @Override
        public void close() {}
    }
}
