package pumphouse.api.analytics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import pumphouse.runtime.server.Allowances;
import software.amazon.awssdk.services.kinesisanalyticsv2.model.DiscoverInputSchemaResponse;
import software.amazon.awssdk.services.kinesisanalyticsv2.model.UnableToDetectSchemaException;

@SuppressWarnings("unchecked") // The SDK takes arrays of generic builders.
class SchemaDiscoveryTest extends WithServer {
    @Test
    void namesAndTypesJsonAsKdaDid() {
        String record = """
                {"year":2024,"unit-id":"abcde","big":3000000000,"low":1.5,"fine":51.123456789,"ok":true,\
                "seen":"2024-05-09 07:30:00","iso":"2024-05-09T07:30:00","stops":[{"town":"Gent"},{"town":"Ath"}]}""";
        put(record, "{\"year\":null}");

        DiscoverInputSchemaResponse found = ofStream();

        assertThat(columns(found))
                .containsExactly(
                        "COL_year INTEGER $.year",
                        "COL_unitid VARCHAR(8) $.unit-id",
                        "big BIGINT $.big",
                        "low REAL $.low",
                        "fine DOUBLE $.fine",
                        "ok BOOLEAN $.ok",
                        "seen TIMESTAMP $.seen",
                        "iso VARCHAR(32) $.iso",
                        "town VARCHAR(4) $.stops[0:].town");
        assertThat(found.rawInputRecords()).startsWith(record);
        assertThat(found.parsedInputRecords()).extracting(row -> row.get(8)).containsExactly("Gent", "Ath", null);
    }

    @Test
    void whatItFindsCanBeRun() {
        put("1,a", "2,b");
        DiscoverInputSchemaResponse found = ofStream();

        second.createApplication(request -> request.applicationName(APP)
                .runtimeEnvironment("SQL-1_0")
                .serviceExecutionRole(ROLE)
                .applicationConfiguration(configuration -> configuration
                        .applicationCodeConfiguration(code -> code.codeContentType("PLAINTEXT")
                                .codeContent(content -> content.textContent(TOTALS.replace("\"n\"", "COL_0"))))
                        .sqlApplicationConfiguration(sql -> sql.inputs(input -> input.namePrefix("SOURCE_SQL_STREAM")
                                .kinesisStreamsInput(end -> end.resourceARN(arn("in")))
                                .inputSchema(found.inputSchema())))));
        second.startApplication(request -> request.applicationName(APP));
        put("3,c\n4,d");

        assertThat(results("totals.RESULTS")).containsExactly("{\"TOTAL\":3}", "{\"TOTAL\":7}");
    }

    @Test
    void aFileTakesItsNamesFromItsHeader() throws IOException {
        Files.writeString(folder.resolve("allowed/bucket/towns.csv"), "id;town\r\n1;Antwerpen\r\n2;Ath\r\n");

        DiscoverInputSchemaResponse found = ofFile();

        assertThat(columns(found)).containsExactly("id INTEGER null", "town VARCHAR(16) null");
        var delimiters = found.inputSchema().recordFormat().mappingParameters().csvMappingParameters();
        assertThat(delimiters.recordColumnDelimiter() + delimiters.recordRowDelimiter())
                .isEqualTo(";\r\n");
        assertThat(found.parsedInputRecords()).containsExactly(List.of("1", "Antwerpen"), List.of("2", "Ath"));
    }

    @Test
    void saysWhyItFindsNothing() {
        refused("UnableToDetectSchema", "no record", this::ofStream);
        put("just some words");
        assertThatThrownBy(this::ofStream)
                .isInstanceOfSatisfying(
                        UnableToDetectSchemaException.class,
                        refusal -> assertThat(refusal.rawInputRecords()).containsExactly("just some words"));
        refused("InvalidArgument", "either", () -> first.discoverInputSchema(request -> request.roleARN(ROLE)));
    }

    @Test
    void saysHowToAllowAFolder() {
        stop();
        start(Allowances.NONE);

        refused("InvalidArgument", "It allows none", this::ofFile);
    }

    private DiscoverInputSchemaResponse ofStream() {
        return second.discoverInputSchema(
                request -> request.serviceExecutionRole(ROLE).resourceARN(arn("in")));
    }

    private DiscoverInputSchemaResponse ofFile() {
        return second.discoverInputSchema(request -> request.serviceExecutionRole(ROLE)
                .s3Configuration(object -> object.bucketARN(BUCKET).fileKey("towns.csv")));
    }

    private static List<String> columns(DiscoverInputSchemaResponse found) {
        return found.inputSchema().recordColumns().stream()
                .map(column -> column.name() + " " + column.sqlType() + " " + column.mapping())
                .toList();
    }
}
