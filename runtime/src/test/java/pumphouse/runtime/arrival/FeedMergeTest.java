package pumphouse.runtime.arrival;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.engine.Step;
import pumphouse.formats.Decoded;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.RowException;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;

class FeedMergeTest {
    private static final Schema SCHEMA = Schema.of(new Field("ID", SqlType.BIGINT));

    private record Arrival(long time, String source, long id, boolean bad) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void ordersByTimeThenSourceInFewSteps(int sources) throws IOException {
        SplittableRandom random = new SplittableRandom(sources);
        List<Arrival> expected = new ArrayList<>();
        Map<String, Feed> feeds = new LinkedHashMap<>();
        int blocksEach = 20;
        for (int source = 0; source < sources; source++) {
            Deque<Block> blocks = new ArrayDeque<>();
            long time = 0;
            while (blocks.size() < blocksEach) {
                List<Arrival> run = new ArrayList<>();
                for (int count = 1 + random.nextInt(200); count > 0; count--) {
                    time += random.nextInt(3);
                    run.add(new Arrival(time, "S" + source, expected.size() + run.size(), random.nextInt(10) == 0));
                }
                expected.addAll(run);
                blocks.add(block(run));
            }
            feeds.put("S" + source, blocks::poll);
        }

        List<Arrival> actual = new ArrayList<>();
        int steps = 0;
        FeedMerge merge = new FeedMerge(feeds);
        for (Step step = merge.next(); step != null; step = merge.next()) {
            actual.addAll(arrivals(step));
            steps++;
        }

        expected.sort(Comparator.comparingLong(Arrival::time));
        assertThat(actual).isEqualTo(expected);
        assertThat(steps).isEqualTo(sources * blocksEach);
    }

    private static Block block(List<Arrival> run) {
        BatchBuilder rows = new BatchBuilder(SCHEMA, 0);
        List<Decoded.BadRecord> bad = new ArrayList<>();
        for (Arrival each : run) {
            if (each.bad()) {
                bad.add(new Decoded.BadRecord(
                        rows.size(), RowException.Kind.PARSE, Long.toString(each.id()), new byte[0]));
            } else {
                rows.add(each.id());
            }
        }
        Batch batch = rows.build();
        return new Block(
                new Decoded(batch, bad, new IdAsPlace(batch)),
                run.stream().mapToLong(Arrival::time).toArray());
    }

    private static List<Arrival> arrivals(Step step) {
        Arrival[] all = new Arrival[step.size()];
        for (Step.Arrivals part : step.arrivals()) {
            Decoded records = part.records();
            for (int row = 0; row < records.rows().size(); row++) {
                long id = records.rows().words(0).values()[row];
                assertThat(records.origins().place(row)).isEqualTo(Long.toString(id));
                int position = part.positions()[row];
                all[position] = new Arrival(step.logTimes()[position], part.source(), id, false);
            }
            for (int index = 0; index < records.badRecords().size(); index++) {
                long id = Long.parseLong(records.badRecords().get(index).message());
                int position = part.badPositions()[index];
                all[position] = new Arrival(step.logTimes()[position], part.source(), id, true);
            }
        }
        return Arrays.asList(all);
    }

    private record IdAsPlace(Batch rows) implements Decoded.Origins {
        @Override
        public byte[] record(int row) {
            return new byte[0];
        }

        @Override
        public String place(int row) {
            return String.valueOf(rows.column(0).get(row));
        }
    }
}
