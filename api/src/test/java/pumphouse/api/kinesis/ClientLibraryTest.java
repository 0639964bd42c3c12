package pumphouse.api.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.testkit.NodeServer;
import software.amazon.awssdk.services.cloudwatch.CloudWatchAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.BillingMode;
import software.amazon.awssdk.services.dynamodb.model.GlobalSecondaryIndex;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ProjectionType;
import software.amazon.awssdk.services.kinesis.KinesisAsyncClient;
import software.amazon.kinesis.common.ConfigsBuilder;
import software.amazon.kinesis.common.InitialPositionInStream;
import software.amazon.kinesis.common.InitialPositionInStreamExtended;
import software.amazon.kinesis.coordinator.CoordinatorConfig;
import software.amazon.kinesis.coordinator.Scheduler;
import software.amazon.kinesis.exceptions.InvalidStateException;
import software.amazon.kinesis.exceptions.ShutdownException;
import software.amazon.kinesis.leases.LeaseManagementConfig;
import software.amazon.kinesis.lifecycle.events.InitializationInput;
import software.amazon.kinesis.lifecycle.events.LeaseLostInput;
import software.amazon.kinesis.lifecycle.events.ProcessRecordsInput;
import software.amazon.kinesis.lifecycle.events.ShardEndedInput;
import software.amazon.kinesis.lifecycle.events.ShutdownRequestedInput;
import software.amazon.kinesis.metrics.NullMetricsFactory;
import software.amazon.kinesis.processor.ShardRecordProcessor;
import software.amazon.kinesis.processor.SingleStreamTracker;
import software.amazon.kinesis.retrieval.RetrievalConfig;
import software.amazon.kinesis.retrieval.polling.PollingConfig;

/** The Kinesis Client Library, unchanged, with its leases in an emulator of DynamoDB. */
@Timeout(120)
class ClientLibraryTest extends WithStream {
    private static final int KEYS = 20;

    /** Also the name of the table of leases. */
    private final String application = "reader-" + UUID.randomUUID();

    /** Each is a partition key, a colon and a round. */
    private final BlockingQueue<String> received = new LinkedBlockingQueue<>();

    /** By shard, the sequence number of the last record that was received. */
    private final Map<String, BigInteger> reached = new ConcurrentHashMap<>();

    @ParameterizedTest(name = "fan-out: {0}")
    @ValueSource(booleans = {false, true})
    void readsEachKeyInOrderThroughASplitAndAMerge(boolean fanOut) throws Exception {
        create(1);
        List<String> read = new ArrayList<>();
        NodeServer leases = NodeServer.dynalite();
        Scheduler scheduler = scheduler(leases, fanOut);
        Thread worker = new Thread(scheduler, "client-library");
        worker.start();
        try {
            putRound(1);
            read.add(received.take());
            putRound(2);
            split(0, MIDDLE);
            putRound(3);
            merge(1, 2);
            putRound(4);
            while (read.size() < 4 * KEYS) {
                read.add(received.take());
            }
        } finally {
            scheduler.shutdown();
            worker.join();
        }

        assertThat(received).isEmpty();
        assertThat(read.stream().collect(Collectors.groupingBy(text -> text.split(":", -1)[0])))
                .hasSize(KEYS)
                .allSatisfy((key, texts) ->
                        assertThat(texts).containsExactly(key + ":1", key + ":2", key + ":3", key + ":4"));
        assertThat(kinesis.listStreamConsumers(request -> request.streamARN(ARN))
                        .consumers())
                .hasSize(fanOut ? 1 : 0);
    }

    private void putRound(int round) {
        kinesis.putRecords(request -> request.streamName(STREAM)
                .records(IntStream.range(0, KEYS)
                        .mapToObj(key -> entry("k" + key, ("k" + key + ":" + round).getBytes(StandardCharsets.UTF_8)))
                        .toList()));
    }

    private Scheduler scheduler(NodeServer leases, boolean fanOut) {
        KinesisAsyncClient async = asyncKinesis();
        ConfigsBuilder configs = new ConfigsBuilder(
                new SingleStreamTracker(
                        STREAM,
                        InitialPositionInStreamExtended.newInitialPosition(InitialPositionInStream.TRIM_HORIZON)),
                application,
                async,
                withLeaseTable(client(DynamoDbAsyncClient.builder(), leases.address(), "dummy", SECRET)),
                client(CloudWatchAsyncClient.builder()),
                "worker",
                Processor::new);
        CoordinatorConfig coordinator = configs.coordinatorConfig()
                .parentShardPollIntervalMillis(100)
                .shardConsumerDispatchPollIntervalMillis(100);
        LeaseManagementConfig leasing =
                configs.leaseManagementConfig().failoverTimeMillis(1000).shardSyncIntervalMillis(1000);
        // Otherwise the library probes the instance metadata address, whatever AWS_EC2_METADATA_DISABLED says.
        leasing.workerUtilizationAwareAssignmentConfig().disableWorkerMetrics(true);
        RetrievalConfig retrieval = configs.retrievalConfig();
        if (!fanOut) {
            retrieval.retrievalSpecificConfig(new PollingConfig(STREAM, async).idleTimeBetweenReadsInMillis(200));
        }
        return new Scheduler(
                configs.checkpointConfig(),
                coordinator,
                leasing,
                configs.lifecycleConfig(),
                configs.metricsConfig().metricsFactory(new NullMetricsFactory()),
                configs.processorConfig(),
                retrieval);
    }

    /** The library would add the index to a table of its own making, which the emulator cannot do. */
    private DynamoDbAsyncClient withLeaseTable(DynamoDbAsyncClient database) {
        database.createTable(table -> table.tableName(application)
                        .billingMode(BillingMode.PAY_PER_REQUEST)
                        .attributeDefinitions(text("leaseKey"), text("leaseOwner"))
                        .keySchema(key("leaseKey", KeyType.HASH))
                        .globalSecondaryIndexes(GlobalSecondaryIndex.builder()
                                .indexName("LeaseOwnerToLeaseKeyIndex")
                                .keySchema(key("leaseOwner", KeyType.HASH), key("leaseKey", KeyType.RANGE))
                                .projection(projection -> projection.projectionType(ProjectionType.KEYS_ONLY))
                                .build()))
                .join();
        return database;
    }

    private static AttributeDefinition text(String name) {
        return AttributeDefinition.builder()
                .attributeName(name)
                .attributeType("S")
                .build();
    }

    private static KeySchemaElement key(String name, KeyType type) {
        return KeySchemaElement.builder().attributeName(name).keyType(type).build();
    }

    /**
     * The library gives up a lease that it has not renewed for a second, and then reads that shard again. So a processor
     * passes over what its predecessors had received, and over nothing else.
     */
    private final class Processor implements ShardRecordProcessor {
        private String shard;
        private BigInteger inherited;

        @Override
        public void initialize(InitializationInput input) {
            shard = input.shardId();
            inherited = reached.getOrDefault(shard, BigInteger.valueOf(-1));
        }

        @Override
        public void processRecords(ProcessRecordsInput input) {
            for (var record : input.records()) {
                BigInteger number = new BigInteger(record.sequenceNumber());
                if (number.compareTo(inherited) > 0) {
                    reached.put(shard, number);
                    received.add(StandardCharsets.UTF_8.decode(record.data()).toString());
                }
            }
        }

        @Override
        public void shardEnded(ShardEndedInput input) {
            try {
                input.checkpointer().checkpoint();
            } catch (InvalidStateException | ShutdownException failure) {
                throw new IllegalStateException(failure);
            }
        }

        @Override
        public void leaseLost(LeaseLostInput input) {}

        @Override
        public void shutdownRequested(ShutdownRequestedInput input) {}
    }
}
