package pumphouse.connectors.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RotationTest extends WithInbox {
    @Test
    void aRenamedLogIsFollowedOutOfThePatternAndReadBeforeItsSuccessor() throws Exception {
        readLines(", pattern = 'access.log'");
        inbox.append("access.log", "1\n");
        inbox.after(1);
        inbox.append("access.log", "2\n3");
        inbox.rename("access.log", "access.log.1");
        inbox.after(1);
        inbox.append("access.log.1", "3\n4");
        inbox.bench.pass(Duration.ofSeconds(1));
        inbox.append("access.log", "5\n");

        assertThat(inbox.after(1)).containsExactly("33", "5");
        assertThat(inbox.after(61)).containsExactly("4");
    }

    @Test
    void aCopyThatLacksTheLastLinesOfItsOriginalIsNotReadAgain() throws Exception {
        readLines("");
        inbox.append("app.log", lines(numbered(0, 600)));
        inbox.after(1);
        inbox.copy("app.log", "app.log.1");
        inbox.append("app.log", lines(numbered(600, 610)));
        inbox.after(2);
        inbox.truncate("app.log");
        inbox.append("app.log", lines(numbered(610, 620)));
        inbox.after(10);
        inbox.pack("app.log.1", "app.log.2.gz");
        inbox.after(10);

        assertThat(inbox.texts()).isEqualTo(numbered(0, 620));
        assertThat(inbox.problems).isEmpty();
    }

    @Test
    void aLogThatIsTruncatedWhileItIsBeingReadIsFinishedFromItsCopy() throws Exception {
        readLines("");
        inbox.append("app.log", lines(numbered(0, 100_000)));
        inbox.bench.pass(Duration.ofMinutes(1));
        assertThat(inbox.fetch().caughtUp()).isFalse();
        inbox.copy("app.log", "app.log.1");
        inbox.truncate("app.log");
        inbox.append("app.log", lines(numbered(100_000, 200_000)));

        assertThat(inbox.after(10)).isEqualTo(numbered(0, 200_000));
        assertThat(inbox.problems).isEmpty();
    }

    @Test
    void aCopyBesideItsOriginalAndAFileThatIsOverwrittenAreNew() throws Exception {
        readLines("");
        inbox.append("day.txt", "a\n");
        inbox.after(1);
        inbox.copy("day.txt", "day-2.txt");
        assertThat(inbox.after(10)).containsExactly("a");

        inbox.truncate("day.txt");
        inbox.append("day.txt", "b\n");
        assertThat(inbox.after(10)).containsExactly("b");
        inbox.append("day.txt", "");
        assertThat(inbox.after(10)).isEmpty();
    }

    @Test
    void aFileThatGoesBeforeItIsReadToItsEndIsReported() throws Exception {
        readLines(", pace = '1/s', settle = '0'");
        inbox.append("a.txt", "1\n2\n");
        inbox.fetch();
        inbox.close();
        inbox.rename("a.txt", "../a.txt");
        inbox.append("b.txt", "3\n");
        inbox.after(5);

        assertThat(inbox.problems)
                .containsExactly("a.txt: it was removed or overwritten before it had been read to its end");
    }

    /** The writer, the rotation, the source and its crashes take turns at random. Pacing stops the source inside files. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void everyLineIsTakenOnceThroughRotationsAndCrashes(int seed) throws Exception {
        SplittableRandom random = new SplittableRandom(seed);
        inbox.deploy(
                "line VARCHAR, n AS CAST(SUBSTRING(line FROM 6) AS BIGINT)",
                ", format = 'text', pace = '200/s'" + (seed % 2 == 0 ? ", rowtime = 'n', rowtime_unit = 's'" : ""));
        Deque<String> unpacked = new ArrayDeque<>();
        StringBuilder buffered = new StringBuilder();
        int written = 0;
        inbox.append("app.log", "");
        for (int turn = 0; turn < 400; turn++) {
            int choice = random.nextInt(40);
            if (choice < 14) {
                buffered.append(lines(numbered(written, written += random.nextInt(30))));
                int flushed = random.nextInt(buffered.length() + 1);
                inbox.append("app.log", buffered.substring(0, flushed));
                buffered.delete(0, flushed);
            } else if (choice < 17) {
                inbox.append("app.log", buffered.toString());
                buffered.setLength(0);
                unpacked.add("app.log." + turn);
                if (random.nextBoolean()) {
                    inbox.rename("app.log", unpacked.getLast());
                    inbox.append("app.log", "");
                } else {
                    inbox.copy("app.log", unpacked.getLast());
                    inbox.truncate("app.log");
                }
            } else if (choice < 19 && !unpacked.isEmpty()) {
                inbox.pack(unpacked.remove(), "app.log." + turn + ".gz");
            } else if (choice < 21) {
                inbox.close();
            } else {
                inbox.bench.pass(inbox.fetch().pause());
            }
        }
        inbox.append("app.log", buffered.toString());
        inbox.after(40);

        assertThat(inbox.texts().stream().sorted().toList())
                .isEqualTo(numbered(0, written).stream().sorted().toList());
        assertThat(inbox.problems).isEmpty();
    }
}
