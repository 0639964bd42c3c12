package pumphouse.flink.job;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.connectors.ShardShare;
import pumphouse.engine.Setup;
import pumphouse.engine.spread.Blueprint;
import pumphouse.engine.spread.Cause;
import pumphouse.log.SequenceNumbers;
import pumphouse.rows.Batch;
import pumphouse.runtime.cluster.JobDescription;
import pumphouse.runtime.files.Input;
import pumphouse.runtime.files.ReferenceRows;
import pumphouse.runtime.server.Deployment;
import pumphouse.runtime.server.Discoverer;
import pumphouse.runtime.server.SourceReader;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.ReferenceTable;
import pumphouse.sql.plan.Source;

/**
 * A job's description, compiled. Immutable.
 *
 * @param references the rows of each reference table
 */
public record Job(JobDescription description, Plan plan, Map<String, Batch> references) {
    private static final int PARTITION_BITS = 12;
    private static final int MOST_PARTITIONS = 1 << PARTITION_BITS;
    private static final int MOST_INPUTS = 1 << (Cause.LANE_BITS - PARTITION_BITS);

    /** Makes a job wherever a task needs one: a plan cannot be sent to another machine. */
    @FunctionalInterface
    public interface Factory extends Serializable {
        Job make();
    }

    /** One partition of an input. Its number orders records of equal log time. */
    public record Lane(int number, JobDescription.Input input, int partition) {
        public String name() {
            return input.topic() + "/" + partition;
        }

        /**
         * What a savepoint knows it by. It stays the same from one generation to the next, unless the topic has been made
         * again, or was left out for a while and is now read from another offset.
         */
        public String identity() {
            return name() + " of " + input.streamId() + " from "
                    + input.startOffsets().get(partition);
        }
    }

    public Job {
        Set<Integer> numbers = new HashSet<>();
        for (JobDescription.Input input : description.inputs()) {
            if (input.number() < 0 || input.number() >= MOST_INPUTS || !numbers.add(input.number())) {
                throw new IllegalArgumentException("The topic %s has the number %s, but each needs its own, below %s"
                        .formatted(input.topic(), input.number(), MOST_INPUTS));
            }
            if (input.startOffsets().size() > MOST_PARTITIONS) {
                throw new IllegalArgumentException(
                        "The topic %s has more than %s partitions".formatted(input.topic(), MOST_PARTITIONS));
            }
        }
        if (numbers.isEmpty()) {
            throw new IllegalArgumentException("A job needs a topic to read, if only for its heartbeats");
        }
    }

    public static Job compile(JobDescription description) {
        Plan plan = SqlCompiler.compile(
                description.texts(), Discoverer.of(description.references(), description.samples()));
        Map<String, Batch> references = new HashMap<>();
        for (ReferenceTable table : plan.references()) {
            Deployment.File file = description.references().get(table.name());
            if (file == null) {
                throw new IllegalArgumentException("The job's description lacks the reference table " + table.name());
            }
            Input content = Input.finished(file.name(), () -> new ByteArrayInputStream(file.content()));
            try {
                references.put(
                        table.name(),
                        ReferenceRows.load(table, List.of(content)).rows());
            } catch (IOException unreadable) {
                throw new UncheckedIOException(unreadable);
            }
        }
        return new Job(description, plan, references);
    }

    public List<Lane> lanes() {
        return description.inputs().stream()
                .flatMap(input -> IntStream.range(0, input.startOffsets().size())
                        .mapToObj(partition ->
                                new Lane((input.number() << PARTITION_BITS) + partition, input, partition)))
                .toList();
    }

    public Setup setup() {
        Map<String, Integer> shardCounts = new HashMap<>();
        for (JobDescription.Input input : description.inputs()) {
            input.readers()
                    .forEach(reader -> shardCounts.put(
                            reader.source(),
                            shareOf(reader).countAmong(input.startOffsets().size())));
        }
        Set<String> partlyDecoded = plan.sources().stream()
                .filter(SourceReader::decodesPartly)
                .map(Source::name)
                .collect(Collectors.toSet());
        return new Setup(description.startTime(), references, shardCounts, Set.of(), partlyDecoded, 1);
    }

    /** For one task, with its own {@code outlets}. */
    public Blueprint blueprint(List<Outlet> outlets) {
        return new Blueprint(plan, setup(), outlets, this::placeOf, description.generation(), description.kept());
    }

    public Blueprint blueprint() {
        return blueprint(Outlets.of(this));
    }

    /** A new reader for each source, in the plan's order. */
    public List<SourceReader> sourceReaders() {
        List<SourceReader> readers = new ArrayList<>();
        for (Source source : plan.sources()) {
            for (JobDescription.Input input : description.inputs()) {
                input.readers().stream()
                        .filter(reader -> reader.source().equals(source.name()))
                        .forEach(reader -> readers.add(new SourceReader(source, plan, scopeOf(input, reader))));
            }
        }
        return readers;
    }

    private static SourceReader.Scope scopeOf(JobDescription.Input input, JobDescription.Reader reader) {
        return new SourceReader.Scope(
                input.streamId(),
                input.stream(),
                shareOf(reader),
                input.kind() == JobDescription.Kind.CONNECTOR,
                record -> record.logTime() >= reader.notBefore());
    }

    private static ShardShare shareOf(JobDescription.Reader reader) {
        return new ShardShare(reader.share(), reader.shares());
    }

    private String placeOf(int lane, long position) {
        JobDescription.Input input = description.inputs().stream()
                .filter(each -> each.number() == lane >> PARTITION_BITS)
                .findFirst()
                .orElseThrow();
        return SourceReader.place(
                input.stream(), SequenceNumbers.of(input.streamId(), lane % MOST_PARTITIONS, position));
    }
}
