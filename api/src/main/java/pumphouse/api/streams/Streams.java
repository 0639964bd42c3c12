package pumphouse.api.streams;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.Reply;
import pumphouse.log.NewRecord;
import pumphouse.log.Receipt;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.runtime.connect.SinkCursor;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationException;

/** The streams that clients may see. Futures complete on the log's thread, so what follows them must be brief. */
public final class Streams {
    /** Begins the id of each delivery stream's sink. That of an application's sink has a slash. */
    public static final String DELIVERY_SINKS = "firehose-";

    private final StreamLog log;
    private final ApplicationControl applications;
    private final String noun;

    /** {@code noun} is what the service's messages call a stream. */
    public Streams(StreamLog log, ApplicationControl applications, String noun) {
        this.log = log;
        this.applications = applications;
        this.noun = noun;
    }

    /** How AWS's messages end a name. */
    public static String inAccount(String name) {
        return name + " under account " + AwsRequest.ACCOUNT;
    }

    public StreamLog log() {
        return log;
    }

    /** By name. */
    public List<StreamInfo> all() {
        return log.streams().stream().filter(stream -> !stream.isHidden()).toList();
    }

    public Optional<StreamInfo> lookUp(String name) {
        return log.stream(name).filter(stream -> !stream.isHidden());
    }

    public StreamInfo find(String name) {
        return lookUp(name).orElseThrow(() -> notFound(name));
    }

    public AwsException notFound(String name) {
        return AwsException.notFound(noun + " " + inAccount(name) + " not found.");
    }

    public AwsException alreadyExists(String name) {
        return AwsException.inUse(noun + " " + inAccount(name) + " already exists.");
    }

    /** {@code change} gets the stream as it is at the moment of the change, and may throw to refuse. */
    public CompletableFuture<Reply> change(StreamInfo stream, UnaryOperator<StreamInfo> change) {
        return log.changeStream(stream, (current, now) -> change.apply(current)).thenApply(changed -> Reply.NONE);
    }

    /** Completes once all the records are on disk; fails if they may not be. */
    public CompletableFuture<Receipt> put(StreamInfo stream, List<NewRecord> records) {
        return log.ingest(new Transaction().append(stream, records));
    }

    /** Blocks. It is refused while an application or a delivery stream uses the stream. */
    public void delete(StreamInfo stream) {
        delete(stream, "");
    }

    /** As above, for a delivery stream, whose sink {@code ownSink} goes with it. */
    public void delete(StreamInfo stream, String ownSink) {
        try {
            refuseIfDelivered(log, stream, ownSink);
            applications.deleteStream(stream);
        } catch (ApplicationException inUse) {
            throw AwsException.inUse(requireNonNull(inUse.getMessage()));
        }
    }

    /** Refuses to delete a stream that a delivery stream reads, unless that one's sink is {@code ownSink}. */
    public static void refuseIfDelivered(StreamLog log, StreamInfo stream, String ownSink) {
        SinkCursor.all(log).forEach((id, cursor) -> {
            if (id.startsWith(DELIVERY_SINKS)
                    && !id.contains("/")
                    && !id.equals(ownSink)
                    && cursor.stream().equals(stream.name())) {
                throw new ApplicationException(
                        ApplicationException.Reason.IN_USE,
                        "Firehose delivers the stream %s. Delete its delivery stream, with DeleteDeliveryStream"
                                .formatted(stream.name()));
            }
        });
    }
}
