package pumphouse.benchmarks.flink;

import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.factories.Factory;

/** A connector that has a name and no options. */
abstract class Connector implements Factory {
    private final String name;

    Connector(String name) {
        this.name = name;
    }

    @Override
    public String factoryIdentifier() {
        return name;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }
}
