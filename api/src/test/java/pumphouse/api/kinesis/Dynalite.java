package pumphouse.api.kinesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A DynamoDB emulator on a free port of loopback, installed with npm on first use. */
record Dynalite(Process process, URI address) implements AutoCloseable {
    private static final Path FOLDER = Path.of("target", "dynalite").toAbsolutePath();

    /** It ends when its input does, so that it cannot outlive the tests. */
    private static final String SCRIPT = """
            const server = require('dynalite')({createTableMs: 0, updateTableMs: 0});
            server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
            process.stdin.on('end', process.exit).resume();
            """;

    /** Skips the test where there is no Node. */
    static Dynalite start() throws IOException, InterruptedException {
        Files.createDirectories(FOLDER);
        if (!Files.exists(FOLDER.resolve("package-lock.json"))) {
            Process npm = launch(
                    "npm", "install", "--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund", "dynalite@4.0.0");
            String output = new String(npm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(npm.waitFor()).as(output).isZero();
        }
        Process node = launch("node", "--no-warnings", "--eval", SCRIPT);
        BufferedReader output = node.inputReader(StandardCharsets.UTF_8);
        return new Dynalite(node, URI.create("http://127.0.0.1:" + Integer.parseInt(output.readLine())));
    }

    @Override
    public void close() {
        process.destroy();
    }

    private static Process launch(String... command) {
        try {
            return new ProcessBuilder(command)
                    .directory(FOLDER.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException missing) {
            return abort("Node and npm are needed: " + missing.getMessage());
        }
    }
}
