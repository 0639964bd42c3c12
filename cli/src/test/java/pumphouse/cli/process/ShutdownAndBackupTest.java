package pumphouse.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 3, unit = TimeUnit.MINUTES)
class ShutdownAndBackupTest {
    private static final int REQUESTS_BEFORE = 100;

    private final Producers producers = new Producers();

    @TempDir
    Path folder;

    @Test
    void sigtermUnderLoadEndsCleanly() throws IOException, InterruptedException {
        Path data = folder.resolve("data");
        try (ServerProcess server = new ServerProcess(data)) {
            CompletableFuture<Void> load = load(server.awaitAddress());

            assertThat(server.terminate()).isZero();

            load.join();
            assertThat(server.errors()).isEmpty();
        }
        assertThat(ServerProcess.temporaryFolder(data)).isEmptyDirectory();
        Audit.check(data, producers.acknowledged());
    }

    @Test
    void aBackupUnderLoadHoldsAllThatWasAcknowledgedBeforeIt() throws IOException, InterruptedException {
        Path data = folder.resolve("data");
        Path copy = folder.resolve("copy");
        Set<Integer> before;
        try (ServerProcess server = new ServerProcess(data)) {
            URI address = server.awaitAddress();
            CompletableFuture<Void> load = load(address);
            before = producers.acknowledged();

            Process backup = ServerProcess.command(folder, "backup", copy.toString(), "--server", address.toString())
                    .redirectErrorStream(true)
                    .start();

            String output = new String(backup.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(backup.waitFor()).as(output).isZero();
            server.kill();
            load.join();
        }
        assertThat(ServerProcess.temporaryFolder(data))
                .as("what a kill leaves behind")
                .isEmptyDirectory();
        Audit.check(copy, before);
    }

    private CompletableFuture<Void> load(URI address) throws IOException, InterruptedException {
        producers.setUp(address);
        CompletableFuture<Void> load = producers.run(address);
        producers.awaitAnswers(REQUESTS_BEFORE);
        return load;
    }
}
