package pumphouse.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CopyOnWriteTest {
    private static final int SLOTS = 100_000;

    @Test
    void anotherThreadReadsEachMomentWhileTheOwnerWrites() {
        Words words = new Words(2);
        words.ensureCapacity(SLOTS);
        long[] model = new long[SLOTS];
        Random random = new Random(1);
        List<CompletableFuture<Void>> checks = new ArrayList<>();

        for (int moment = 0; moment < 40; moment++) {
            FrozenWords frozen = words.freezeWords();
            long[] expected = model.clone();
            // Some are read at once, some only after later moments, and one in four never.
            if (moment % 4 != 3) {
                checks.add(CompletableFuture.runAsync(
                        () -> assertThat(Arrays.equals(read(frozen), expected)).isTrue(),
                        task -> new Thread(task).start()));
            }
            for (int write = random.nextInt(50_000); write > 0; write--) {
                int slot = random.nextInt(SLOTS);
                words.set(slot, 1, ++model[slot]);
            }
        }

        checks.forEach(CompletableFuture::join);
    }

    @Test
    void anEarlierMomentOutlivesALaterOneAndGrowth() {
        Words words = new Words(2);
        words.ensureCapacity(SLOTS);
        FrozenWords first = words.freezeWords();
        words.set(0, 1, 5);
        FrozenWords second = words.freezeWords();
        words.set(1_000, 1, 6);
        assertThat(Arrays.stream(read(second)).sum()).isEqualTo(5);
        words.set(2_000, 1, 7);
        FrozenWords third = words.freezeWords();
        words.ensureCapacity(2 * SLOTS);
        words.set(3_000, 1, 8);

        assertThat(Arrays.stream(read(first)).sum()).isZero();
        assertThat(Arrays.stream(read(third)).sum()).isEqualTo(18);
    }

    private static long[] read(FrozenWords frozen) {
        return IntStream.range(0, SLOTS).mapToLong(slot -> frozen.get(slot, 1)).toArray();
    }
}
