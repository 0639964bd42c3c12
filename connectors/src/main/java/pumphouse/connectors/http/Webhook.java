package pumphouse.connectors.http;

import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.SinkConnector;
import pumphouse.connectors.TryAgain;
import pumphouse.formats.RecordEncoder;

/** Posts rows one after another, each under a key by which the receiver can tell a repeat. */
final class Webhook implements Destination {
    /** Bad Request, Content Too Large and Unprocessable Content blame the row. Any other status blames the sink. */
    private static final Set<Integer> REFUSALS = Set.of(400, 413, 422);

    private final Endpoint endpoint;
    private final RecordEncoder encoder;
    private final String contentType;
    private final InstantSource clock;

    Webhook(SinkConnector.Context context) {
        String format = context.settings().get(CommonOptions.RECORD_FORMAT);
        endpoint = HttpOptions.endpoint(context.settings(), WebhookConnector.URL);
        encoder = context.cargo().encoder(format);
        contentType = context.cargo().raw()
                ? "application/octet-stream"
                : format.equals("csv") ? "text/csv; charset=utf-8" : "application/json";
        clock = context.clock();
    }

    @Override
    public void deliver(Parcel parcel) throws TryAgain, InterruptedException {
        for (int next = parcel.headway().rows(); next < parcel.size(); next++) {
            Answer answer = endpoint.post(
                    Map.of(
                            "Content-Type",
                            contentType,
                            "Idempotency-Key",
                            parcel.rowIds().apply(next)),
                    encoder.encode(parcel.rows(), next));
            if (REFUSALS.contains(answer.status())) {
                parcel.refusals().report(List.of(new Parcel.Refusal(next, answer.summary("The server"))));
            } else if (!answer.isSuccess()) {
                throw answer.asFailure("The server", clock.instant());
            }
            parcel.headway().reach(next + 1);
        }
    }

    @Override
    public void close() {}
}
