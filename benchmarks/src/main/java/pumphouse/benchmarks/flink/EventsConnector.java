package pumphouse.benchmarks.flink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.connector.datagen.source.GeneratorFunction;
import org.apache.flink.formats.json.JsonFormatFactory;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;
import pumphouse.benchmarks.job.Lap;

/** The laps as a table. Flink's own JSON format decodes each event, and skips the fields that the table does not declare or the query does not read. */
public final class EventsConnector extends Connector implements DynamicTableSourceFactory {
    public EventsConnector() {
        super("events");
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context table) {
        return new EventsTable(table, table.getPhysicalRowDataType());
    }

    private static final class EventsTable implements ScanTableSource, SupportsProjectionPushDown {
        private final DynamicTableFactory.Context table;
        private DataType fields;

        EventsTable(DynamicTableFactory.Context table, DataType fields) {
            this.table = table;
            this.fields = fields;
        }

        @Override
        public boolean supportsNestedProjection() {
            return false;
        }

        @Override
        public void applyProjection(int[][] paths, DataType read) {
            fields = read;
        }

        @Override
        public ScanRuntimeProvider getScanRuntimeProvider(ScanContext scan) {
            DeserializationSchema<RowData> json = new JsonFormatFactory()
                    .createDecodingFormat(table, new Configuration())
                    .createRuntimeDecoder(scan, fields);
            return SourceProvider.of(new DataGeneratorSource<>(
                    new Decoder(json), FlinkRun.laps().totalEvents(), json.getProducedType()));
        }

        @Override
        public ChangelogMode getChangelogMode() {
            return ChangelogMode.insertOnly();
        }

        @Override
        public DynamicTableSource copy() {
            return new EventsTable(table, fields);
        }

        @Override
        public String asSummaryString() {
            return "events";
        }
    }

    private static final class Decoder implements GeneratorFunction<Long, RowData> {
        private final DeserializationSchema<RowData> json;
        private transient @Nullable Lap lap;
        private int event;

        Decoder(DeserializationSchema<RowData> json) {
            this.json = json;
        }

        @Override
        public void open(SourceReaderContext reader) throws Exception {
            json.open(null);
            lap = FlinkRun.laps().next();
        }

        @Override
        public RowData map(Long index) throws IOException {
            Lap current = requireNonNull(lap);
            RowData row = json.deserialize(current.copyOfEvent(event++));
            if (event == current.events()) {
                lap = FlinkRun.laps().next();
                event = 0;
            }
            return row;
        }
    }
}
