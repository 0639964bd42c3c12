package pumphouse.formats.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;

class TimeSorterTest {
    private static final Schema SCHEMA = Schema.of(
            new Field("TEXT", SqlType.VARCHAR),
            new Field("BYTES", SqlType.VARBINARY),
            new Field("POINT", SqlType.GEO_POINT),
            new Field("NUMBER", SqlType.BIGINT),
            new Field("TIME", SqlType.TIMESTAMP));

    /** The budgets give more runs than one merge takes, a few runs, and no spill. A spread of 0 is an ordered input. */
    @ParameterizedTest
    @CsvSource({
        "1000, 50", "1000, 400000000000000", "1000, 0",
        "200000, 50", "200000, 400000000000000", "200000, 0",
        "100000000, 50", "100000000, 400000000000000", "100000000, 0"
    })
    void agreesWithAStableSortInMemory(long budget, long spread) throws IOException {
        SplittableRandom random = new SplittableRandom(budget + spread);
        List<List<Object>> expected = new ArrayList<>();
        List<List<Object>> actual = new ArrayList<>();
        try (TimeSorter sorter = new TimeSorter(SCHEMA, budget)) {
            while (expected.size() < 6000) {
                BatchBuilder rows = new BatchBuilder(SCHEMA, 0);
                for (int count = random.nextInt(30); count > 0; count--) {
                    long number = (long) expected.size() + rows.size();
                    long time = spread == 0 ? number / 7 : random.nextLong(-spread, spread);
                    if (number % 5 == 0) {
                        rows.add(null, null, null, null, time);
                    } else {
                        rows.add("é€😀" + number, new byte[] {(byte) number}, new GeoPoint(count, -1), number, time);
                    }
                }
                Batch batch = rows.build();
                addAll(batch, expected);
                sorter.add(batch);
            }
            Batches sorted = sorter.finish();
            for (Batch batch = sorted.next(); batch != null; batch = sorted.next()) {
                assertThat(batch.size()).isPositive();
                addAll(batch, actual);
            }
        }
        expected.sort(Comparator.comparing(row -> (Long) row.get(4)));
        assertThat(actual).isEqualTo(expected);
    }

    private static void addAll(Batch batch, List<List<Object>> rows) {
        for (int row = 0; row < batch.size(); row++) {
            List<Object> values = new ArrayList<>();
            for (Column column : batch.columns()) {
                values.add(column.get(row) instanceof byte[] bytes ? Arrays.toString(bytes) : column.get(row));
            }
            rows.add(values);
        }
    }
}
