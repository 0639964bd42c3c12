package pumphouse.connectors.slack;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.SinkConnector;
import pumphouse.connectors.TryAgain;
import pumphouse.connectors.http.Answer;
import pumphouse.connectors.http.Endpoint;

/** Posts a parcel as few messages, a second apart. */
final class SlackChannel implements Destination {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Slack allows a channel one message a second. */
    private static final Duration SPACING = Duration.ofSeconds(1);

    /** The errors that blame a message. The others, such as channel_is_archived, blame the webhook. */
    private static final Set<String> REFUSALS = Set.of("invalid_blocks", "invalid_payload", "no_text");

    private final Endpoint endpoint;
    private final Messages messages;
    private final InstantSource clock;
    private Instant nextPost = Instant.EPOCH;
    private String parcelId = "";

    /** Halved when a message is refused, until the row to blame goes alone. */
    private int mostRows;

    SlackChannel(SinkConnector.Context context) {
        endpoint = new Endpoint(context.settings().get(SlackConnector.URL), List.of(), TIMEOUT);
        messages = new Messages(context.cargo().schema());
        clock = context.clock();
    }

    @Override
    public void deliver(Parcel parcel) throws IOException, InterruptedException {
        if (!parcel.id().equals(parcelId)) {
            parcelId = parcel.id();

            mostRows = parcel.size();
        }
        for (int next; (next = parcel.headway().rows()) < parcel.size(); ) {
            Duration wait = Duration.between(clock.instant(), nextPost);
            if (wait.toMillis() > 0) {
                throw TryAgain.pause(wait);
            }
            post(parcel, messages.pack(parcel.rows(), next, Math.min(parcel.size(), next + mostRows)));
        }
    }

    private void post(Parcel parcel, Messages.Message message) throws TryAgain, InterruptedException {
        Answer answer = endpoint.post(Map.of("Content-Type", "application/json; charset=utf-8"), message.payload());
        // Slack's other methods answer 200 to anything, so a URL of theirs must not look like a delivery.
        boolean posted = answer.isSuccess() && !answer.text().contains("\"ok\":false");
        int next = parcel.headway().rows();
        if (posted) {
            parcel.headway().reach(message.end());
        } else if (answer.status() != 400 || !REFUSALS.contains(answer.text())) {
            throw answer.asFailure("Slack", clock.instant());
        } else if (message.end() > next + 1) {
            mostRows = (message.end() - next) / 2;
        } else {
            parcel.refusals().report(List.of(new Parcel.Refusal(next, answer.summary("Slack"))));
            parcel.headway().reach(next + 1);
            mostRows = parcel.size();
        }
        nextPost = clock.instant().plus(SPACING);
    }

    @Override
    public void close() {}
}
