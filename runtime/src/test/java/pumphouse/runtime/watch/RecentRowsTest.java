package pumphouse.runtime.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import pumphouse.rows.Batch;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;

class RecentRowsTest {
    private static final Schema NUMBERS = Schema.of(new Field("N", SqlType.BIGINT));

    private static RecentRows ringOf(int count) {
        RecentRows ring = new RecentRows(NUMBERS, List.of(0));
        long[] numbers = LongStream.range(0, count).toArray();
        ring.add(new Batch(count, List.of(new WordColumn(numbers))), numbers);
        return ring;
    }

    @Test
    void aWatcherWhoCameBeforeTheApplicationHadStartedIsToldOfEveryRow() {
        RowPage page = ringOf(1_000).page(ringOf(0).page(null, 3).next(), 3);

        assertThat(page.rowtimes()).containsExactly(997, 998, 999);
        assertThat(page.skipped()).isEqualTo(997);
    }

    @Test
    void aCursorOfAnotherRingGivesTheNewestRows() {
        RowPage page = ringOf(1_000).page(ringOf(999).page(null, 3).next(), 3);

        assertThat(page.rowtimes()).containsExactly(997, 998, 999);
        assertThat(page.skipped()).isZero();
    }
}
