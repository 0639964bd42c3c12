package pumphouse.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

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
