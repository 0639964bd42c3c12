package pumphouse.api.firehose;

import java.util.HashMap;
import java.util.Map;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsService;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Streams;
import pumphouse.log.Log;
import pumphouse.runtime.server.Applications;

/** Amazon Data Firehose. */
public final class FirehoseService implements AwsService {
    static final String NAME = "DeliveryStreamName";
    static final Shape NAME_SHAPE = Shape.text(1, 64, "[a-zA-Z0-9_.-]+");

    /** A request that names a delivery stream. */
    static final Structure NAMED = Shape.structure().required(NAME, NAME_SHAPE);

    private final Streams streams;

    public FirehoseService(Log log, Applications applications) {
        streams = new Streams(log, applications, "Firehose");
    }

    @Override
    public String targetPrefix() {
        return "Firehose_20150804";
    }

    @Override
    public Map<String, Action> actions() {
        Map<String, Action> actions = new HashMap<>();
        new StreamActions(streams).addTo(actions);
        new SettingActions(streams).addTo(actions);
        new WriteActions(streams).addTo(actions);
        return actions;
    }
}
