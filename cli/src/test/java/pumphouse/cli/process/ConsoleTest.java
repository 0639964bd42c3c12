package pumphouse.cli.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the Playwright tests in {@code console/src/test}, against servers started from the tests' class path. */
class ConsoleTest {
    @Test
    void worksInABrowser(@TempDir Path temporaryFolder) throws IOException, InterruptedException {
        assumeTrue(
                ConsoleTest.class.getResource("/pumphouse/console/index.html") != null,
                "the console is not built: that takes Node.js, and Maven's package phase");
        assumeTrue(hasChromium(), "chromium is not installed");

        ProcessBuilder tests = new ProcessBuilder("npm", "test")
                .directory(new File(System.getProperty("pumphouse.root"), "console"))
                .redirectErrorStream(true);
        tests.environment()
                .put(
                        "PUMPHOUSE_COMMAND",
                        String.join("\n", ServerProcess.command(temporaryFolder).command()));
        Process process = tests.start();
        String report = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(process.waitFor()).as(report).isZero();
        assertThat(report).containsPattern("\\d+ passed").doesNotContainPattern("\\d+ skipped");
    }

    private static boolean hasChromium() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .flatMap(folder -> Stream.of(Path.of(folder, "chromium"), Path.of(folder, "chromium-browser")))
                .anyMatch(Files::isExecutable);
    }
}
