package pumphouse.connectors.kafka;

import java.io.IOException;
import java.util.List;
import pumphouse.connectors.Option;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SourceConnector;
import pumphouse.sql.plan.Source;

/** The source {@code kafka}. */
public final class KafkaSource implements SourceConnector {
    @Override
    public String name() {
        return "kafka";
    }

    @Override
    public List<Option<?>> options() {
        return KafkaOptions.ALL;
    }

    /** The brokers' addresses may change. Another cluster is noticed by the topic's id. */
    @Override
    public List<Option<?>> identity() {
        return List.of(KafkaOptions.TOPIC);
    }

    @Override
    public void check(Settings settings, Source source) {
        KafkaOptions.check(settings);
    }

    @Override
    public RecordSource open(Context context) throws IOException {
        return TopicReader.open(context);
    }
}
