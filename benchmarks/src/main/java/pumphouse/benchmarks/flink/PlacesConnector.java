package pumphouse.benchmarks.flink;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import pumphouse.benchmarks.job.Places;

/** The places as a look-up table in memory: Flink's cheapest join, with no shuffle and no state. */
public final class PlacesConnector extends Connector implements DynamicTableSourceFactory {
    public PlacesConnector() {
        super("places");
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context table) {
        return new PlacesTable();
    }

    private record PlacesTable() implements LookupTableSource {
        @Override
        public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext lookup) {
            return LookupFunctionProvider.of(new ById());
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "places";
        }
    }

    /** Public because Flink's generated code names it. */
    public static final class ById extends LookupFunction {
        private final Map<Integer, List<RowData>> rows = new HashMap<>();

        @Override
        public void open(FunctionContext context) {
            Places.byId()
                    .forEach((id, place) -> rows.put(id, List.of(GenericRowData.of(id, StringData.fromString(place)))));
        }

        @Override
        public Collection<RowData> lookup(RowData key) {
            return rows.getOrDefault(key.getInt(0), List.of());
        }
    }
}
