package pumphouse.flink.source;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;
import pumphouse.flink.host.Envelope;
import pumphouse.flink.job.Job;
import pumphouse.flink.job.LaneState;
import pumphouse.flink.job.Partitions;

/** Reads a job's inputs. */
public final class LogSource implements Source<Envelope, LaneSplit, Dealer.State> {
    private static final int FORMAT_VERSION = 1;

    private final Job.Factory job;
    private final Partitions.Opener opener;
    private final List<LaneState> lanes;

    /** {@code lanes} are the job's, so that the JobManager need not compile it. */
    public LogSource(Job.Factory job, Partitions.Opener opener, List<Job.Lane> lanes) {
        this.job = job;
        this.opener = opener;
        this.lanes = lanes.stream().map(LaneState::atStartOf).toList();
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SourceReader<Envelope, LaneSplit> createReader(SourceReaderContext context) {
        return new HostedReader(context, job.make(), opener);
    }

    @Override
    public SplitEnumerator<LaneSplit, Dealer.State> createEnumerator(SplitEnumeratorContext<LaneSplit> context) {
        return restoreEnumerator(context, new Dealer.State(Set.of(), List.of()));
    }

    @Override
    public SplitEnumerator<LaneSplit, Dealer.State> restoreEnumerator(
            SplitEnumeratorContext<LaneSplit> context, Dealer.State state) {
        return new Dealer(context, lanes, state);
    }

    @Override
    public SimpleVersionedSerializer<LaneSplit> getSplitSerializer() {
        return new Codec<>(
                (split, output) -> split.state().write(output), input -> new LaneSplit(LaneState.read(input)));
    }

    @Override
    public SimpleVersionedSerializer<Dealer.State> getEnumeratorCheckpointSerializer() {
        return new Codec<>(LogSource::write, LogSource::read);
    }

    private static void write(Dealer.State state, StateOutput output) {
        output.writeLong(state.known().size());
        state.known().forEach(output::writeValue);
        state.undealt().forEach(split -> split.state().write(output));
    }

    private static Dealer.State read(StateInput input) {
        Dealer.State state = new Dealer.State(new HashSet<>(), new ArrayList<>());
        for (int left = input.readInt(); left > 0; left--) {
            state.known().add(String.valueOf(input.readValue()));
        }
        while (input.hasMore()) {
            state.undealt().add(new LaneSplit(LaneState.read(input)));
        }
        return state;
    }

    private record Codec<T>(BiConsumer<T, StateOutput> writer, Function<StateInput, T> reader)
            implements SimpleVersionedSerializer<T> {
        @Override
        public int getVersion() {
            return FORMAT_VERSION;
        }

        @Override
        public byte[] serialize(T value) {
            StateOutput output = new StateOutput();
            writer.accept(value, output);
            return output.toBytes();
        }

        @Override
        public T deserialize(int version, byte[] bytes) throws IOException {
            if (version != FORMAT_VERSION) {
                throw new IOException(
                        "The saved offsets have format version " + version + ", which this program cannot read");
            }
            return reader.apply(new StateInput(bytes, 0, bytes.length));
        }
    }
}
