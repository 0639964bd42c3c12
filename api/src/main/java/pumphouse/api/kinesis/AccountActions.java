package pumphouse.api.kinesis;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.Members;
import pumphouse.api.aws.Reply;
import pumphouse.api.aws.Role;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.api.streams.Streams;
import pumphouse.log.Transaction;

/** The limits and settings of the server as a whole. */
record AccountActions(Streams streams) {
    /** Open shards, over all streams. */
    static final int MOST_SHARDS = 10_000;

    private static final String COMMITMENT = "MinimumThroughputBillingCommitment";
    private static final String COMMITMENT_KEY = "kinesis/1/billing-commitment";

    void addTo(Map<String, Action> actions) {
        Structure update = Shape.structure()
                .required(COMMITMENT, Shape.structure().required("Status", Shape.oneOf("ENABLED", "DISABLED")));
        actions.put("DescribeLimits", Action.immediate(Role.READ, Shape.structure(), request -> limits()));
        actions.put("DescribeAccountSettings", Action.blocking(Role.READ, Shape.structure(), request -> settings()));
        actions.put("UpdateAccountSettings", Action.async(Role.ADMIN, update, this::update));
    }

    static void requireRoomFor(int moreShards, Streams streams, AwsRequest request) {
        int open = openShards(streams);
        if (moreShards > 0 && moreShards > MOST_SHARDS - open) {
            throw AwsException.limitExceeded("This request would exceed the shard limit for the account "
                    + AwsRequest.ACCOUNT + " in " + request.region() + ". Current shard count for the account: " + open
                    + ". Limit: " + MOST_SHARDS
                    + ". Number of additional shards that would have resulted from this request: " + moreShards + ".");
        }
    }

    private static int openShards(Streams streams) {
        return streams.all().stream()
                .mapToInt(stream -> stream.openShards().size())
                .sum();
    }

    private Reply limits() {
        return Members.of("ShardLimit", MOST_SHARDS)
                .with("OpenShardCount", openShards(streams))
                .with(
                        "OnDemandStreamCount",
                        streams.all().stream().filter(Settings::isOnDemand).count())
                .with("OnDemandStreamCountLimit", MOST_SHARDS);
    }

    private Reply settings() {
        return commitment(streams.log()
                .value(COMMITMENT_KEY)
                .map(stored -> new String(stored, StandardCharsets.UTF_8))
                .orElse("DISABLED"));
    }

    private CompletableFuture<Reply> update(AwsRequest request) {
        String status = request.fields().structure(COMMITMENT).text("Status");
        return streams.log()
                .commit(new Transaction().put(COMMITMENT_KEY, status.getBytes(StandardCharsets.UTF_8)))
                .thenApply(stored -> commitment(status));
    }

    private static Reply commitment(String status) {
        return Members.of(COMMITMENT, Members.of("Status", status));
    }
}
