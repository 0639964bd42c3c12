package pumphouse.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import pumphouse.flink.job.LaneState;
import pumphouse.flink.kafka.KafkaPartitions;
import pumphouse.flink.source.Dealer;
import pumphouse.flink.source.LaneSplit;
import pumphouse.flink.source.LogSource;

/**
 * A job goes on from the bytes that earlier versions gave Flink for a savepoint, taken part of the way through one log.
 * {@code -Dfixture=2} first writes {@code 2.gz} with the current code.
 */
class StoredSavepointTest {
    private static final Path FIXTURES = Path.of(System.getProperty("pumphouse.root"), "flink/src/test/stored");
    private static final Case TRIAL = Workloads.of("stored", Workloads.sql("""
            CREATE STREAM numbered (id INTEGER, n BIGINT);
            CREATE PUMP numbering AS INSERT INTO numbered
              SELECT STREAM id, COUNT(*) OVER (PARTITION BY id ROWS UNBOUNDED PRECEDING) FROM a;
            CREATE STREAM totals (city VARCHAR(8), total BIGINT);
            CREATE PUMP adding AS INSERT INTO totals SELECT STREAM city, SUM(v) FROM b
              GROUP BY city, STEP(b.ROWTIME BY INTERVAL '5' SECOND);
            """, true), 1_500, 1);
    private static final LogSource SOURCE =
            new LogSource(TRIAL::job, KafkaPartitions::new, TRIAL.job().lanes());

    static List<Path> fixtures() throws IOException {
        String name = System.getProperty("fixture");
        if (name != null) {
            Simulation simulation = new Simulation(TRIAL, 1, 10);
            IntStream.range(0, 50).forEach(round -> simulation.round());
            write(simulation.snapshot(), FIXTURES.resolve(name + ".gz"));
        }
        try (Stream<Path> files = Files.list(FIXTURES)) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void itWritesTheRestOfTheRows(Path fixture) throws IOException {
        Simulation simulation = new Simulation(TRIAL, 2, 10);

        simulation.goOnFrom(read(fixture));
        Case.Written rest = simulation.runToEnd(Integer.MAX_VALUE);

        Case.Written whole = TRIAL.expected();
        assertThat(rest.counts()).isEqualTo(whole.counts());
        for (String partition : List.of("NUMBERED/0", "TOTALS/0")) {
            List<String> rows = rest.records().get(partition);
            assertThat(whole.records().get(partition))
                    .hasSizeGreaterThan(rows.size())
                    .endsWith(rows.toArray(String[]::new));
        }
    }

    /** The first lane is with a reader, and the others are still to be dealt. */
    private static void write(Simulation.Snapshot snapshot, Path file) throws IOException {
        List<LaneSplit> splits = snapshot.lanes().stream().map(LaneSplit::new).toList();
        Dealer.State dealer = new Dealer.State(
                splits.stream().map(LaneSplit::splitId).collect(Collectors.toSet()), splits.subList(1, splits.size()));
        try (var output = new DataOutputStream(new GZIPOutputStream(Files.newOutputStream(file)))) {
            write(
                    SimpleVersionedSerialization.writeVersionAndSerialize(SOURCE.getSplitSerializer(), splits.get(0)),
                    output);
            write(
                    SimpleVersionedSerialization.writeVersionAndSerialize(
                            SOURCE.getEnumeratorCheckpointSerializer(), dealer),
                    output);
            output.writeInt(snapshot.keyGroups().size());
            for (Map.Entry<Integer, List<byte[]>> stage : snapshot.keyGroups().entrySet()) {
                output.writeInt(stage.getKey());
                output.writeInt(stage.getValue().size());
                for (byte[] keyGroup : stage.getValue()) {
                    write(keyGroup, output);
                }
            }
        }
    }

    private static Simulation.Snapshot read(Path file) throws IOException {
        try (var input = new DataInputStream(new GZIPInputStream(Files.newInputStream(file)))) {
            LaneSplit dealt =
                    SimpleVersionedSerialization.readVersionAndDeSerialize(SOURCE.getSplitSerializer(), read(input));
            Dealer.State dealer = SimpleVersionedSerialization.readVersionAndDeSerialize(
                    SOURCE.getEnumeratorCheckpointSerializer(), read(input));
            List<LaneState> lanes = Stream.concat(Stream.of(dealt), dealer.undealt().stream())
                    .map(LaneSplit::state)
                    .toList();
            assertThat(lanes).extracting(LaneState::lane).containsExactlyInAnyOrderElementsOf(dealer.known());
            Map<Integer, List<byte[]>> keyGroups = new HashMap<>();
            for (int stages = input.readInt(); stages > 0; stages--) {
                List<byte[]> ofStage = new ArrayList<>();
                keyGroups.put(input.readInt(), ofStage);
                for (int left = input.readInt(); left > 0; left--) {
                    ofStage.add(read(input));
                }
            }
            return new Simulation.Snapshot(keyGroups, lanes);
        }
    }

    private static void write(byte[] bytes, DataOutputStream output) throws IOException {
        output.writeInt(bytes.length);
        output.write(bytes);
    }

    private static byte[] read(DataInputStream input) throws IOException {
        return input.readNBytes(input.readInt());
    }
}
