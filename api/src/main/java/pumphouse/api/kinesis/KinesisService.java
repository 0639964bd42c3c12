package pumphouse.api.kinesis;

import java.util.HashMap;
import java.util.Map;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsService;
import pumphouse.api.streams.Streams;
import pumphouse.log.StreamLog;
import pumphouse.runtime.server.ApplicationControl;

/** Kinesis Data Streams. Every stream of the log that is not hidden is a Kinesis stream, whoever made it. */
public final class KinesisService implements AwsService {
    private final Streams streams;

    public KinesisService(StreamLog log, ApplicationControl applications) {
        streams = new Streams(log, applications, "Stream");
    }

    @Override
    public String targetPrefix() {
        return "Kinesis_20131202";
    }

    @Override
    public Map<String, Action> actions() {
        Map<String, Action> actions = new HashMap<>();
        new StreamActions(streams).addTo(actions);
        new SettingActions(streams).addTo(actions);
        new AccountActions(streams).addTo(actions);
        new ResourceActions(streams).addTo(actions);
        new ShardActions(streams).addTo(actions);
        new ReshardActions(streams).addTo(actions);
        new WriteActions(streams).addTo(actions);
        new ReadActions(streams).addTo(actions);
        new ConsumerActions(streams).addTo(actions);
        return actions;
    }
}
