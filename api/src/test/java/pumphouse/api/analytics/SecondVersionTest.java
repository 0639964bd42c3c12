package pumphouse.api.analytics;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.kinesisanalyticsv2.model.ApplicationDetail;
import software.amazon.awssdk.services.kinesisanalyticsv2.model.ApplicationStatus;
import software.amazon.awssdk.services.kinesisanalyticsv2.model.CreateApplicationRequest;
import software.amazon.awssdk.services.kinesisanalyticsv2.model.InputDescription;
import software.amazon.awssdk.services.kinesisanalyticsv2.model.SqlApplicationConfiguration;

@SuppressWarnings("unchecked") // The SDK takes arrays of generic builders.
class SecondVersionTest extends WithServer {
    private static final SqlApplicationConfiguration SQL = SqlApplicationConfiguration.builder()
            .inputs(input -> input.namePrefix("SOURCE_SQL_STREAM")
                    .kinesisFirehoseInput(
                            end -> end.resourceARN("arn:aws:firehose:us-east-1:000000000000:deliverystream/in"))
                    .inputSchema(schema -> schema.recordFormat(format -> format.recordFormatType("JSON"))
                            .recordColumns(column ->
                                    column.name("n").sqlType("INTEGER").mapping("$.n"))))
            .outputs(output -> output.name("RESULTS")
                    .kinesisStreamsOutput(end -> end.resourceARN(arn("out")))
                    .destinationSchema(schema -> schema.recordFormatType("JSON")))
            .build();
    private static final CreateApplicationRequest CREATE = CreateApplicationRequest.builder()
            .applicationName(APP)
            .runtimeEnvironment("SQL-1_0")
            .serviceExecutionRole(ROLE)
            .applicationConfiguration(configuration -> configuration
                    .sqlApplicationConfiguration(SQL)
                    .applicationCodeConfiguration(code ->
                            code.codeContentType("PLAINTEXT").codeContent(content -> content.textContent(TOTALS))))
            .build();

    @Test
    void runsAndIsUpdatedByItsToken() {
        ApplicationDetail created = second.createApplication(CREATE).applicationDetail();
        assertThat(describe()).isEqualTo(created);
        assertThat(created.applicationStatus()).isEqualTo(ApplicationStatus.READY);
        refused("InvalidArgument", "TRIM_HORIZON", () -> start("TRIM_HORIZON"));
        start("NOW");
        putNumber(1);
        assertThat(totals()).containsExactly(1);

        String doubled = TOTALS.replace("SUM(\"n\") OVER (ROWS UNBOUNDED PRECEDING)", "2 * \"n\"");
        ApplicationDetail updated = updateCode(created.conditionalToken(), doubled);
        putNumber(4);

        assertThat(totals()).containsExactly(1, 8);
        assertThat(updated.applicationVersionId()).isEqualTo(2);
        assertThat(updated.applicationConfigurationDescription()
                        .applicationCodeConfigurationDescription()
                        .codeContentDescription()
                        .textContent())
                .isEqualTo(doubled);
        refused("ConcurrentModification", "version 2", () -> updateCode(created.conditionalToken(), TOTALS));
        refused(
                "InvalidArgument",
                "ConditionalToken",
                () -> second.updateApplication(request -> request.applicationName(APP)));
    }

    @Test
    void bothVersionsShowTheSameApplications() {
        second.createApplication(CREATE);
        first.createApplication(request -> request.applicationName("older"));

        var input = first.describeApplication(request -> request.applicationName(APP))
                .applicationDetail()
                .inputDescriptions()
                .get(0);

        assertThat(input.kinesisFirehoseInputDescription().roleARN()).isEqualTo(ROLE);
        assertThat(second.listApplicationsPaginator(request -> request.limit(1)).applicationSummaries())
                .extracting(summary -> summary.applicationName() + " " + summary.runtimeEnvironmentAsString())
                .containsExactly("older SQL-1_0", "totals SQL-1_0");
    }

    @Test
    void keepsAProcessingConfiguration() {
        second.createApplication(CREATE);

        var added = second.addApplicationInputProcessingConfiguration(request -> request.applicationName(APP)
                .currentApplicationVersionId(1L)
                .inputId("1.1")
                .inputProcessingConfiguration(
                        processing -> processing.inputLambdaProcessor(lambda -> lambda.resourceARN(LAMBDA))));

        assertThat(added.inputProcessingConfigurationDescription()
                        .inputLambdaProcessorDescription()
                        .resourceARN())
                .isEqualTo(LAMBDA);
        assertThat(input().inputProcessingConfigurationDescription())
                .isEqualTo(added.inputProcessingConfigurationDescription());
        assertThat(removeProcessing(2)).isEqualTo(3);
        assertThat(input().inputProcessingConfigurationDescription()).isNull();
        refused("ResourceNotFound", "InputProcessingConfiguration", () -> removeProcessing(3));
    }

    @Test
    void keepsLoggingOptions() {
        second.createApplication(CREATE);

        var added = second.addApplicationCloudWatchLoggingOption(request -> request.applicationName(APP)
                .currentApplicationVersionId(1L)
                .cloudWatchLoggingOption(option -> option.logStreamARN(LOG_STREAM)));
        second.updateApplication(request -> request.applicationName(APP)
                .currentApplicationVersionId(added.applicationVersionId())
                .cloudWatchLoggingOptionUpdates(
                        option -> option.cloudWatchLoggingOptionId("2.1").logStreamARNUpdate(LOG_STREAM + "2")));

        assertThat(added.cloudWatchLoggingOptionDescriptions().get(0).cloudWatchLoggingOptionId())
                .isEqualTo("2.1");
        assertThat(describe().cloudWatchLoggingOptionDescriptions().get(0).logStreamARN())
                .isEqualTo(LOG_STREAM + "2");
        var removed = second.deleteApplicationCloudWatchLoggingOption(request ->
                request.applicationName(APP).currentApplicationVersionId(3L).cloudWatchLoggingOptionId("2.1"));
        assertThat(removed.cloudWatchLoggingOptionDescriptions()).isEmpty();
    }

    @Test
    void refusesWhatIsForFlink() {
        refused(
                "UnsupportedOperation",
                "FLINK-1_18",
                () -> second.createApplication(CREATE.copy(request -> request.runtimeEnvironment("FLINK-1_18"))));
        refused(
                "UnsupportedOperation",
                "VpcConfigurations",
                () -> second.createApplication(CREATE.copy(request -> request.applicationConfiguration(
                        configuration -> configuration.vpcConfigurations(vpc -> vpc.subnetIds("a"))))));
        refused(
                "InvalidArgument",
                "TextContent",
                () -> second.createApplication(CREATE.copy(request -> request.applicationConfiguration(configuration ->
                        configuration.applicationCodeConfiguration(code -> code.codeContentType("ZIPFILE"))))));
        refused(
                "UnsupportedOperation",
                "CreateApplicationSnapshot",
                () -> second.createApplicationSnapshot(
                        request -> request.applicationName(APP).snapshotName("s")));
        assertThat(second.listApplications(request -> {}).applicationSummaries())
                .isEmpty();
    }

    private ApplicationDetail describe() {
        return second.describeApplication(request -> request.applicationName(APP))
                .applicationDetail();
    }

    private InputDescription input() {
        return describe()
                .applicationConfigurationDescription()
                .sqlApplicationConfigurationDescription()
                .inputDescriptions()
                .get(0);
    }

    private void start(String position) {
        second.startApplication(request -> request.applicationName(APP)
                .runConfiguration(run -> run.sqlRunConfigurations(input -> input.inputId("1.1")
                        .inputStartingPositionConfiguration(at -> at.inputStartingPosition(position)))));
    }

    private ApplicationDetail updateCode(String token, String code) {
        return second.updateApplication(request -> request.applicationName(APP)
                        .conditionalToken(token)
                        .applicationConfigurationUpdate(
                                update -> update.applicationCodeConfigurationUpdate(configuration ->
                                        configuration.codeContentUpdate(content -> content.textContentUpdate(code)))))
                .applicationDetail();
    }

    private long removeProcessing(long version) {
        return second.deleteApplicationInputProcessingConfiguration(request -> request.applicationName(APP)
                        .currentApplicationVersionId(version)
                        .inputId("1.1"))
                .applicationVersionId();
    }
}
