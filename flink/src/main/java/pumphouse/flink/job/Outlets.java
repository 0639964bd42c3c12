package pumphouse.flink.job;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import pumphouse.connectors.Cargo;
import pumphouse.engine.ErrorOrigin;
import pumphouse.engine.spread.Tap;
import pumphouse.engine.state.KeyHashes;
import pumphouse.log.NewRecord;
import pumphouse.log.kafka.KafkaRecords;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.Schema;
import pumphouse.rows.WordColumn;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.runtime.connect.RowFreight;
import pumphouse.runtime.server.FeedCodec;
import pumphouse.runtime.server.OutletCodec;
import pumphouse.sql.plan.Sink;
import pumphouse.sql.plan.Table;
import pumphouse.store.Layout;

/** Makes the outlets of a job. */
public final class Outlets {
    private Outlets() {}

    /** New ones, for one thread. */
    public static List<Outlet> of(Job job) {
        JobDescription description = job.description();
        Map<String, Schema> schemas = job.plan().streamSchemas();
        Function<String, Schema> schemaOf = stream -> requireNonNull(schemas.get(stream), stream);
        List<Outlet> outlets = new ArrayList<>();
        for (JobDescription.Output output : description.outputs()) {
            Schema schema = renamed(schemaOf.apply(output.stream()), output.columns());
            outlets.add(new RecordEach(
                    output,
                    new OutletCodec(output.format(), schema, output.keepsErrors()),
                    KafkaRecords.partitioner(output.partitions())));
        }
        for (JobDescription.SinkOutput output : description.sinks()) {
            Sink sink = job.plan().sinks().stream()
                    .filter(each -> each.name().equals(output.sink()))
                    .findFirst()
                    .orElseThrow();
            Cargo cargo = new Cargo(renamed(schemaOf.apply(sink.stream()), output.columns()), sink.key(), false);
            outlets.add(new InBatches(
                    sink.stream(),
                    "the sink " + sink.name(),
                    output.notBefore(),
                    output.topic(),
                    new RowFreight.Packer(cargo)::pack));
        }
        for (JobDescription.Feed feed : description.feeds()) {
            Table table = job.plan().tableFedBy(feed.stream()).orElseThrow();
            FeedCodec codec =
                    new FeedCodec(new Layout(table, schemaOf.apply(feed.stream()), feed.storage(), feed.slots()));
            outlets.add(new InBatches(
                    feed.stream(),
                    "the table " + table.name(),
                    Long.MIN_VALUE,
                    description.tablesTopic(),
                    (rows, rowtimes) -> codec.encode(description.generation(), rows, rowtimes)));
        }
        return outlets;
    }

    private static Schema renamed(Schema schema, List<String> names) {
        return new Schema(IntStream.range(0, schema.size())
                .mapToObj(index -> new Field(names.get(index), schema.type(index)))
                .toList());
    }

    /** A durable stream. Rows are encoded where they arise, since that tells their partition, which one task writes. */
    private record RecordEach(JobDescription.Output output, OutletCodec codec, ToIntFunction<NewRecord> partitioner)
            implements Outlet {
        private static final int PARTITION = 1;
        private static final int KEY = 2;
        private static final int DATA = 3;

        @Override
        public String stream() {
            return output.stream();
        }

        @Override
        public Batch pack(Batch given, List<Optional<ErrorOrigin>> origins, Refusals refusals) {
            Batch rows = Oversize.cutIfErrors(stream(), given);
            long[] keyGroups = new long[rows.size()];
            long[] partitions = new long[rows.size()];
            Column keys = new ObjectColumn(rows.size());
            Column data = new ObjectColumn(rows.size());
            for (int row = 0; row < rows.size(); row++) {
                NewRecord record = codec.encode(rows, row, origins, NewRecord.NO_ROWTIME);
                if (!Oversize.fits(record)) {
                    refusals.add(row, Oversize.reason(record, "the topic " + output.topic()));
                }
                partitions[row] = partitioner.applyAsInt(record);
                // The middle of the partition's share of the key groups, so that tasks get equally many.
                keyGroups[row] = (2 * partitions[row] + 1) * KeyHashes.KEY_GROUPS / (2L * output.partitions());
                keys.set(row, record.partitionKey());
                data.set(row, record.data());
            }
            return new Batch(rows.size(), List.of(new WordColumn(keyGroups), new WordColumn(partitions), keys, data));
        }

        @Override
        public void write(Batch packed, long[] rowtimes, Consumer<Outgoing> topics) {
            for (int row = 0; row < packed.size(); row++) {
                topics.accept(new Outgoing(
                        output.topic(),
                        (int) packed.words(PARTITION).values()[row],
                        (String) requireNonNull(packed.column(KEY).get(row)),
                        (byte[]) requireNonNull(packed.column(DATA).get(row)),
                        rowtimes[row],
                        false));
            }
        }
    }

    /** A topic of one partition, for a reader that is alone anyway: the writer of the tables, or a sink. */
    private record InBatches(
            String stream,
            String destination,
            long notBefore,
            String topic,
            BiFunction<Batch, long[], List<NewRecord>> encoder)
            implements Outlet {
        @Override
        public Batch pack(Batch given, List<Optional<ErrorOrigin>> origins, Refusals refusals) {
            Batch rows = Oversize.cutIfErrors(stream, given);
            Oversize.suspectsIn(rows).forEach(row -> {
                NewRecord alone =
                        encoder.apply(rows.range(row, row + 1), new long[1]).get(0);
                if (!Oversize.fits(alone)) {
                    refusals.add(row, Oversize.reason(alone, destination));
                }
            });
            return Tap.forFirstTask(rows);
        }

        @Override
        public void write(Batch packed, long[] rowtimes, Consumer<Outgoing> topics) {
            Batch rows = new Batch(
                    packed.size(), packed.columns().subList(1, packed.columns().size()));
            encoder.apply(rows, rowtimes).forEach(record -> topics.accept(Outgoing.of(topic, 0, record)));
        }
    }
}
