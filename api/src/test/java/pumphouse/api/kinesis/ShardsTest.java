package pumphouse.api.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.kinesis.model.ChildShard;
import software.amazon.awssdk.services.kinesis.model.GetRecordsResponse;
import software.amazon.awssdk.services.kinesis.model.ListShardsResponse;
import software.amazon.awssdk.services.kinesis.model.ScalingType;
import software.amazon.awssdk.services.kinesis.model.Shard;
import software.amazon.awssdk.services.kinesis.model.ShardFilterType;
import software.amazon.awssdk.services.kinesis.model.StreamDescription;
import software.amazon.awssdk.services.kinesis.model.UpdateShardCountResponse;

class ShardsTest extends WithStream {
    @Test
    void aClosedShardEndsWithItsChildren() {
        create(1);
        String last = put("parent");
        split(0, MIDDLE);
        put("b");
        merge(1, 2);

        GetRecordsResponse end = readAll(0);
        assertThat(texts(end.records())).containsExactly("parent");
        assertThat(end.nextShardIterator()).isNull();
        assertThat(end.childShards()).extracting(ChildShard::shardId).containsExactly(id(1), id(2));
        assertThat(texts(readAll(2).records())).containsExactly("b");
        assertThat(readAll(1).childShards())
                .flatExtracting(ChildShard::parentShards)
                .containsExactly(id(1), id(2));
        assertThat(shards().get(0).sequenceNumberRange().endingSequenceNumber()).isGreaterThan(last);
        assertThat(shards().get(2).hashKeyRange().startingHashKey()).isEqualTo(MIDDLE.toString());
        assertThat(shards().get(3)).returns(id(1), Shard::parentShardId).returns(id(2), Shard::adjacentParentShardId);
    }

    @Test
    void refusesImpossibleReshards() {
        create(3);
        assertRefused("InvalidArgument", "not an adjacent pair", () -> merge(0, 2));
        assertRefused("InvalidArgument", "not an adjacent pair", () -> merge(1, 0));
        assertRefused("InvalidArgument", "is not both greater", () -> split(0, MIDDLE));
        assertRefused("ResourceNotFound", "Could not find shard " + id(3), () -> split(3, MIDDLE));
        assertRefused("InvalidArgument", "over double", () -> scale(7));
        assertRefused("InvalidArgument", "below half", () -> scale(1));
        merge(0, 1);
        assertRefused("InvalidArgument", "already been merged or split", () -> split(1, MIDDLE));
    }

    @Test
    void scalesToEvenShardsWithoutSlivers() {
        create(3);
        assertThat(scale(6)).returns(3, UpdateShardCountResponse::currentShardCount);
        assertThat(shards()).hasSize(9);

        for (int count : List.of(5, 9, 9, 7, 4, 2, 1)) {
            scale(count);
            BigInteger width = MIDDLE.shiftLeft(1).divide(BigInteger.valueOf(count));
            assertThat(server.log().stream(STREAM).orElseThrow().openShards())
                    .hasSize(count)
                    .allSatisfy(shard -> assertThat(shard.lastHashKey()
                                    .subtract(shard.firstHashKey())
                                    .subtract(width)
                                    .abs())
                            .isLessThan(BigInteger.valueOf(100)));
        }
    }

    @Test
    void filtersShardsByTime() {
        create(1);
        split(0, MIDDLE);
        pass(Duration.ofHours(2));
        merge(1, 2);
        Instant between = Instant.ofEpochMilli(now.get()).minusSeconds(3600);

        assertThat(list(ShardFilterType.AT_TRIM_HORIZON, null)).containsExactly(id(0));
        assertThat(list(ShardFilterType.FROM_TRIM_HORIZON, null)).containsExactly(id(0), id(1), id(2), id(3));
        assertThat(list(ShardFilterType.AT_LATEST, null)).containsExactly(id(3));
        assertThat(list(ShardFilterType.AT_TIMESTAMP, between)).containsExactly(id(1), id(2));
        assertThat(list(ShardFilterType.FROM_TIMESTAMP, between)).containsExactly(id(1), id(2), id(3));
        assertThat(list(ShardFilterType.AFTER_SHARD_ID, null)).containsExactly(id(2), id(3));
        assertRefused("InvalidArgument", "Timestamp", () -> list(ShardFilterType.AT_TIMESTAMP, null));

        pass(Duration.ofHours(23));
        assertThat(list(ShardFilterType.AT_TRIM_HORIZON, null)).containsExactly(id(1), id(2));
    }

    @Test
    void pagesThroughShards() {
        create(3);
        StreamDescription description = kinesis.describeStream(request ->
                        request.streamName(STREAM).exclusiveStartShardId(id(0)).limit(1))
                .streamDescription();
        assertThat(description.shards()).extracting(Shard::shardId).containsExactly(id(1));
        assertThat(description.hasMoreShards()).isTrue();

        String token = kinesis.listShards(request -> request.streamName(STREAM).maxResults(2))
                .nextToken();
        assertRefused(
                "InvalidArgument",
                "together",
                () -> kinesis.listShards(request -> request.streamName(STREAM).nextToken(token)));
        pass(Duration.ofSeconds(301));
        assertRefused("ExpiredNextToken", "expired", () -> kinesis.listShards(request -> request.nextToken(token)));
    }

    private UpdateShardCountResponse scale(int count) {
        return kinesis.updateShardCount(
                request -> request.streamName(STREAM).targetShardCount(count).scalingType(ScalingType.UNIFORM_SCALING));
    }

    /** One shard a page, so that the token has to carry the filter. */
    private List<String> list(ShardFilterType type, @Nullable Instant time) {
        ListShardsResponse page = kinesis.listShards(request -> request.streamName(STREAM)
                .maxResults(1)
                .shardFilter(filter -> filter.type(type).timestamp(time).shardId(id(1))));
        List<Shard> shards = new ArrayList<>(page.shards());
        while (page.nextToken() != null) {
            String token = page.nextToken();
            page = kinesis.listShards(request -> request.nextToken(token).maxResults(1));
            shards.addAll(page.shards());
        }
        return shards.stream().map(Shard::shardId).toList();
    }
}
