package pumphouse.api.firehose;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsService;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Streams;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.runtime.server.ApplicationControl;

/** Amazon Data Firehose. */
public final class FirehoseService implements AwsService {
    static final String NAME = "DeliveryStreamName";
    static final Shape NAME_SHAPE = Shape.text(1, 64, "[a-zA-Z0-9_.-]+");

    /** A request that names a delivery stream. */
    static final Structure NAMED = Shape.structure().required(NAME, NAME_SHAPE);

    private final Streams streams;
    private final Deliveries deliveries;

    public FirehoseService(StreamLog log, ApplicationControl applications, Deliveries deliveries) {
        this.deliveries = deliveries;
        streams = new Streams(log, applications, "Firehose");
    }

    /** A new stream, made a delivery stream that takes direct puts and has no destination. */
    public static StreamInfo asDeliveryStream(StreamInfo stream) {
        ObjectNode none = DeliveryStream.emptyObject();
        long now = stream.createdAt();
        return new DeliveryStream(DeliveryStream.DIRECT_PUT, false, 1, now, now, none, none, none).storeIn(stream);
    }

    @Override
    public String targetPrefix() {
        return "Firehose_20150804";
    }

    @Override
    public Map<String, Action> actions() {
        Map<String, Action> actions = new HashMap<>();
        new StreamActions(streams, deliveries).addTo(actions);
        new SettingActions(streams, deliveries).addTo(actions);
        new WriteActions(streams).addTo(actions);
        return actions;
    }
}
