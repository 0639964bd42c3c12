package pumphouse.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SubmitTest {
    @Test
    void aRefusalOfTheJobManagerIsToldByItsInnermostCause() {
        Exception remote = new IllegalStateException("""
                [Internal server error., <Exception on server side:
                org.apache.flink.runtime.client.JobInitializationException: Could not start the JobMaster.
                \tat somewhere
                Caused by: java.util.concurrent.CompletionException: wrapped
                Caused by: java.io.FileNotFoundException: Cannot find checkpoint or savepoint file/directory '/gone'
                End of exception on server side>]""");

        assertThat(Submit.causeOf(new RuntimeException("Failed to execute job", remote)))
                .isEqualTo("java.io.FileNotFoundException: Cannot find checkpoint or savepoint file/directory '/gone'");
    }

    @Test
    void jarsAndFoldersOfTheClassPathAreSentWithTheJob(@TempDir Path folder) throws IOException {
        Path job = Files.createFile(folder.resolve("job.jar"));
        Path library =
                Files.createFile(Files.createDirectory(folder.resolve("my lib")).resolve("units.jar"));
        Files.createFile(library.resolveSibling("notes.txt"));
        Files.writeString(
                Files.createDirectories(folder.resolve("classes/META-INF")).resolve("units"), "Units");

        List<Path> jars =
                JobJars.of("%1$s/job.jar:%1$s/my lib/*:%1$s/gone.jar:%1$s/gone/*:%1$s/classes:".formatted(folder))
                        .stream()
                        .map(uri -> Path.of(URI.create(uri)))
                        .toList();

        assertThat(jars).hasSize(3).startsWith(job, library);
        try (JarFile packed = new JarFile(jars.get(2).toFile())) {
            assertThat(packed.getInputStream(packed.getEntry("META-INF/units"))).hasContent("Units");
        }
    }

    @Test
    void aDescriptionThatCannotBeReadIsRefusedBeforeFlinkIsAsked() {
        assertThatThrownBy(() -> JobMain.submitRemotely("{\"version\": 2}".getBytes(UTF_8), List.of()))
                .extracting(Submit::causeOf)
                .isEqualTo("The job's description has format version 2, which this program cannot read");
        assertThatThrownBy(() -> JobMain.submitRemotely("{\"version\": 1}".getBytes(UTF_8), List.of()))
                .extracting(Submit::causeOf)
                .asString()
                .contains("The job's description is damaged", "'name'");
    }
}
