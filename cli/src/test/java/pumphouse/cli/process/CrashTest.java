package pumphouse.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dkills=200} makes it longer, and {@code -Dseed=N} picks other moments. */
class CrashTest {
    private static final int KILLS = Integer.getInteger("kills", 10);
    private static final int LONGEST_RUN_MICROS = 1_200_000;

    /** Awaited before the time runs, so that a slow machine is killed under load too. */
    private static final int MOST_ANSWERS_FIRST = 40;

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void killsLoseNothingAndRepeatNothing(@TempDir Path folder) throws IOException, InterruptedException {
        Path data = folder.resolve("data");
        Random random = new Random(Long.getLong("seed", 1));
        Producers producers = new Producers();
        for (int kill = 0; kill < KILLS; kill++) {
            Duration run = Duration.ofNanos(1_000L * random.nextInt(LONGEST_RUN_MICROS));
            try (ServerProcess server = new ServerProcess(data)) {
                if (kill % 5 == 4) {
                    // This time it is killed while it starts or recovers.
                    server.runFor(run);
                    continue;
                }
                URI address = server.awaitAddress();
                if (kill == 0) {
                    producers.setUp(address);
                }
                CompletableFuture<Void> load = producers.run(address);
                producers.awaitAnswers(1 + random.nextInt(MOST_ANSWERS_FIRST));
                server.runFor(run);
                server.kill();
                load.join();
                assertThat(server.errors()).isEmpty();
            }
        }
        assertThat(data.resolve("snapshots")).isNotEmptyDirectory();
        Audit.check(data, producers.acknowledged());
    }
}
