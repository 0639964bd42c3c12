package pumphouse.flink;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import pumphouse.engine.spread.Cut;
import pumphouse.engine.state.KeyHashes;
import pumphouse.flink.host.Envelope;
import pumphouse.flink.host.OutputOperator;
import pumphouse.flink.host.StageOperator;
import pumphouse.flink.job.Job;
import pumphouse.flink.job.Outgoing;
import pumphouse.flink.job.Partitions;
import pumphouse.flink.source.LogSource;

/** Lays out a job for Flink: one operator for each stage of its {@link Cut}, joined to those that it sends to. */
public final class Topology {
    private static final TypeInformation<Envelope> ENVELOPES = TypeInformation.of(Envelope.class);

    private final Cut cut;
    private final String name;
    private final List<SingleOutputStreamOperator<Envelope>> sorters = new ArrayList<>();

    private Topology(Job job) {
        cut = job.blueprint().cut();
        name = job.description().name();
    }

    /** Adds a job at the environment's parallelism, and returns the records that it writes. */
    public static DataStream<Outgoing> add(
            StreamExecutionEnvironment environment, Job.Factory factory, Partitions.Opener inputs) {
        int tasks = environment.getParallelism();
        if (tasks < 1 || tasks > KeyHashes.KEY_GROUPS) {
            throw new IllegalArgumentException(
                    "The parallelism must be from 1 to %s, not %s".formatted(KeyHashes.KEY_GROUPS, tasks));
        }
        environment.setMaxParallelism(KeyHashes.KEY_GROUPS);
        Job job = factory.make();
        Topology topology = new Topology(job);
        LogSource source = new LogSource(factory, inputs, job.lanes());
        topology.addStage(
                "readers", environment.fromSource(source, WatermarkStrategy.noWatermarks(), "", ENVELOPES), tasks);
        int last = topology.cut.outputStage();
        for (int stage = Cut.CLOCK; stage < last; stage++) {
            topology.addStage(
                    stage == Cut.CLOCK ? "clock" : "stage " + (stage - Cut.CLOCK),
                    topology.parcelsFor(stage).transform("", ENVELOPES, new StageOperator(factory, stage, tasks)),
                    stage == Cut.CLOCK ? 1 : tasks);
        }
        return topology.named(
                "output",
                topology.parcelsFor(last)
                        .transform("", TypeInformation.of(Outgoing.class), new OutputOperator(factory, last, tasks)));
    }

    private void addStage(String title, SingleOutputStreamOperator<Envelope> stage, int tasks) {
        named(title, stage).setParallelism(tasks);
        sorters.add(named(title + "'s parcels", stage.process(new Sorter(), ENVELOPES))
                .setParallelism(tasks));
    }

    /** Flink finds an operator's state by its uid. */
    private <T> SingleOutputStreamOperator<T> named(String title, SingleOutputStreamOperator<T> operator) {
        return operator.name(title).uid(name + " " + title);
    }

    private KeyedStream<Envelope, Integer> parcelsFor(int stage) {
        return cut.sendersOf(stage).stream()
                .<DataStream<Envelope>>map(sender -> sorters.get(sender).getSideOutput(tagOf(stage)))
                .reduce((first, second) -> first.union(second))
                .orElseThrow()
                .keyBy(Envelope::key, Types.INT);
    }

    private static OutputTag<Envelope> tagOf(int stage) {
        return new OutputTag<>("for " + stage, ENVELOPES);
    }

    /** Puts each parcel on the edge to its stage. */
    private static final class Sorter extends ProcessFunction<Envelope, Envelope> {
        @Override
        public void processElement(Envelope envelope, Context context, Collector<Envelope> unused) {
            context.output(tagOf(envelope.stage()), envelope);
        }
    }
}
