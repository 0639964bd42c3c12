package pumphouse.api.analytics;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.runtime.server.Allowances;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.text.SqlText;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestLambda;
import software.amazon.awssdk.services.kinesisanalytics.model.ApplicationDetail;
import software.amazon.awssdk.services.kinesisanalytics.model.ApplicationStatus;
import software.amazon.awssdk.services.kinesisanalytics.model.ApplicationSummary;
import software.amazon.awssdk.services.kinesisanalytics.model.ApplicationUpdate;
import software.amazon.awssdk.services.kinesisanalytics.model.DiscoverInputSchemaResponse;
import software.amazon.awssdk.services.kinesisanalytics.model.Input;
import software.amazon.awssdk.services.kinesisanalytics.model.InputDescription;
import software.amazon.awssdk.services.kinesisanalytics.model.InputProcessingConfiguration;
import software.amazon.awssdk.services.kinesisanalytics.model.Output;
import software.amazon.awssdk.services.kinesisanalytics.model.RecordColumn;
import software.amazon.awssdk.services.kinesisanalytics.model.SourceSchema;
import software.amazon.awssdk.services.kinesisanalytics.model.Tag;

@SuppressWarnings("unchecked") // The SDK takes arrays of generic builders.
class FirstVersionTest extends WithServer {
    private static final Input INPUT = Input.builder()
            .namePrefix("SOURCE_SQL_STREAM")
            .kinesisStreamsInput(end -> end.resourceARN(arn("in")).roleARN(ROLE))
            .inputSchema(schema("JSON", column("n", "INTEGER")))
            .build();
    private static final Output OUTPUT = Output.builder()
            .name("RESULTS")
            .kinesisStreamsOutput(end -> end.resourceARN(arn("out")).roleARN(ROLE))
            .destinationSchema(schema -> schema.recordFormatType("JSON"))
            .build();
    private static final String NAMES = """
            CREATE STREAM results (name VARCHAR(8));
            CREATE PUMP p AS INSERT INTO results
              SELECT STREAM t."name" FROM source_sql_stream_001 AS s JOIN names AS t ON s."n" = t."n"
            """;

    @Test
    void describesWhatWasCreated() {
        ApplicationSummary created = create(TOTALS);
        ApplicationDetail detail = describe();

        assertThat(created.applicationARN())
                .isEqualTo("arn:aws:kinesisanalytics:eu-west-1:000000000000:application/totals");
        assertThat(created.applicationStatus()).isEqualTo(ApplicationStatus.READY);
        assertThat(detail.applicationVersionId()).isEqualTo(1);
        assertThat(detail.applicationCode()).isEqualTo(TOTALS);
        InputDescription input = detail.inputDescriptions().get(0);
        assertThat(input.inputId()).isEqualTo("1.1");
        assertThat(input.inAppStreamNames()).containsExactly("SOURCE_SQL_STREAM_001");
        assertThat(input.inputSchema()).isEqualTo(INPUT.inputSchema());
        assertThat(input.kinesisStreamsInputDescription().resourceARN()).isEqualTo(arn("in"));
        assertThat(detail.outputDescriptions()
                        .get(0)
                        .kinesisStreamsOutputDescription()
                        .roleARN())
                .isEqualTo(ROLE);
        refused("ResourceInUse", APP, () -> create(TOTALS));
    }

    @Test
    void startsWhereItIsTold() {
        create(TOTALS);
        putNumber(1);
        start("LAST_STOPPED_POINT");
        putNumber(2);
        assertThat(totals()).containsExactly(2);
        assertThat(describe().applicationStatus()).isEqualTo(ApplicationStatus.RUNNING);
        refused("ResourceInUse", "RUNNING", () -> start("NOW"));

        stopApplication();
        putNumber(4);
        start("LAST_STOPPED_POINT");
        assertThat(totals()).containsExactly(2, 6);

        stopApplication();
        putNumber(8);
        start("NOW");
        putNumber(16);
        assertThat(totals()).containsExactly(2, 6, 16);

        stopApplication();
        start("TRIM_HORIZON");
        assertThat(totals()).containsExactly(2, 6, 16, 1, 3, 7, 15, 31);
        assertThat(describe()
                        .inputDescriptions()
                        .get(0)
                        .inputStartingPositionConfiguration()
                        .inputStartingPositionAsString())
                .isEqualTo("TRIM_HORIZON");
        stopApplication();
        refused("ResourceInUse", "READY", this::stopApplication);
    }

    @Test
    void outlivesTheServer() {
        create(TOTALS);
        start("NOW");
        putNumber(1);
        assertThat(totals()).containsExactly(1);
        ApplicationDetail before = describe();

        stop();
        start(Allowances.NONE);
        putNumber(2);

        assertThat(totals()).containsExactly(1, 3);
        assertThat(describe()).isEqualTo(before);
    }

    @Test
    void aRunningApplicationTakesAnotherOutputAndKeepsItsState() {
        create(TOTALS);
        start("NOW");
        putNumber(1);
        assertThat(totals()).containsExactly(1);

        addOutput(
                1,
                OUTPUT.copy(output -> output.kinesisStreamsOutput(
                                end -> end.resourceARN(arn("out")).roleARN(ROLE))
                        .destinationSchema(schema -> schema.recordFormatType("CSV"))));
        first.deleteApplicationOutput(request ->
                request.applicationName(APP).currentApplicationVersionId(2L).outputId("1.1"));
        putNumber(2);

        assertThat(results("out")).containsExactly("{\"TOTAL\":1}", "3\n");
        assertThat(describe().outputDescriptions())
                .extracting(output -> output.outputId())
                .containsExactly("2.1");
    }

    @Test
    void aRefusedUpdateChangesNothing() {
        create(TOTALS);
        start("NOW");

        refused(
                "CodeValidation",
                "UNKNOWN_COLUMN",
                () -> update(1, update -> update.applicationCodeUpdate(TOTALS.replace("\"n\"", "zz"))));
        refused("ConcurrentModification", "version 1", () -> update(2, update -> update.applicationCodeUpdate(TOTALS)));
        refused(
                "ResourceNotFound",
                "9.1",
                () -> update(1, update -> update.outputUpdates(output -> output.outputId("9.1"))));
        refused("InvalidArgument", "no stream ELSE", () -> addOutput(1, OUTPUT.copy(output -> output.name("ELSE"))));
        putNumber(5);

        assertThat(totals()).containsExactly(5);
        assertThat(describe().applicationVersionId()).isEqualTo(1);
    }

    @Test
    void anUpdateChangesOnlyTheMembersThatItNames() {
        create(TOTALS);
        RecordColumn moved = column("n", "INTEGER").copy(column -> column.mapping("$.deep.n"));

        update(
                1,
                update -> update.applicationCodeUpdate(TOTALS.replace("SUM(\"n\")", "10 * SUM(\"n\")"))
                        .inputUpdates(input -> input.inputId("1.1")
                                .inputSchemaUpdate(schema -> schema.recordColumnUpdates(moved))
                                .inputParallelismUpdate(parallelism -> parallelism.countUpdate(2)))
                        .outputUpdates(output -> output.outputId("1.1")
                                .lambdaOutputUpdate(
                                        end -> end.resourceARNUpdate(LAMBDA).roleARNUpdate(ROLE))));
        start("NOW");
        put("{\"deep\":{\"n\":3}}");

        Eventually.passes(() -> assertThat(lambda.events())
                .extracting(event -> TestLambda.textOf(event.at("/records/0")))
                .containsExactly("{\"TOTAL\":30}"));
        ApplicationDetail detail = describe();
        assertThat(detail.inputDescriptions().get(0).inputSchema()).isEqualTo(schema("JSON", moved));
        assertThat(detail.inputDescriptions().get(0).inAppStreamNames()).endsWith("SOURCE_SQL_STREAM_002");
        assertThat(detail.outputDescriptions().get(0).kinesisStreamsOutputDescription())
                .isNull();
        assertThat(detail.outputDescriptions().get(0).lambdaOutputDescription().resourceARN())
                .isEqualTo(LAMBDA);
    }

    @Test
    void anInputPassesThroughItsLambdaInDiscoveryAndWhenRunning() {
        InputProcessingConfiguration processing = InputProcessingConfiguration.builder()
                .inputLambdaProcessor(function -> function.resourceARN(LAMBDA).roleARN(ROLE))
                .build();
        put("3", "4");

        DiscoverInputSchemaResponse found = first.discoverInputSchema(
                request -> request.resourceARN(arn("in")).roleARN(ROLE).inputProcessingConfiguration(processing));
        assertThat(found.rawInputRecords()).containsExactly("3", "4");
        assertThat(found.processedInputRecords()).containsExactly("{\"n\":3}", "{\"n\":4}");
        assertThat(found.inputSchema().recordColumns())
                .extracting(RecordColumn::name)
                .containsExactly("n");

        create(TOTALS);
        first.addApplicationInputProcessingConfiguration(request -> request.applicationName(APP)
                .currentApplicationVersionId(1L)
                .inputId("1.1")
                .inputProcessingConfiguration(processing));
        start("TRIM_HORIZON");
        Eventually.passes(() -> assertThat(totals()).containsExactly(3, 7));
    }

    @Test
    void wrongCodeIsRefusedWithItsPlace() {
        refused(
                "CodeValidation",
                "totals (ApplicationCode):3:21: UNKNOWN_COLUMN",
                () -> create(TOTALS.replace("\"n\"", "zz")));
        refused("CodeValidation", "SYNTAX", () -> create("CREATE PUMP"));
        refused("CodeValidation", "Did you mean", () -> create(TOTALS.replace("STREAM_001", "STREAM_01")));
        refused("ResourceNotFound", APP, this::describe);
    }

    @Test
    void aWrongDefinitionIsRefused() {
        refused(
                "Validation",
                "applicationName",
                () -> first.createApplication(request -> request.applicationName("a b")));
        refused("Validation", "namePrefix", () -> createWith(input -> input.namePrefix(null)));
        refused(
                "InvalidArgument",
                "'TEXT' is not an SQL type",
                () -> createWith(input -> input.inputSchema(schema("JSON", column("n", "TEXT")))));
        refused(
                "InvalidArgument",
                "$.a[",
                () -> createWith(input ->
                        input.inputSchema(schema("JSON", column("n", "INT").copy(column -> column.mapping("$.a["))))));
        refused(
                "InvalidArgument",
                "not the ARN of a stream",
                () -> createWith(input ->
                        input.kinesisStreamsInput(end -> end.resourceARN(BUCKET).roleARN(ROLE))));
        refused(
                "InvalidArgument",
                "exactly one",
                () -> createWith(input -> input.kinesisFirehoseInput(
                        end -> end.resourceARN(arn("in")).roleARN(ROLE))));
    }

    @Test
    void doesNotStartOnAStreamThatIsNotThere() {
        createWith(input ->
                input.kinesisStreamsInput(end -> end.resourceARN(arn("ni")).roleARN(ROLE)));

        refused("InvalidApplicationConfiguration", "no stream called ni", () -> start("NOW"));
        assertThat(describe().applicationStatus()).isEqualTo(ApplicationStatus.READY);
    }

    @Test
    void isBuiltPartByPartAndReloadsItsTableOnAnUpdate() throws IOException {
        first.createApplication(request -> request.applicationName(APP).applicationCode(NAMES));
        addOutput(1, OUTPUT);
        first.addApplicationInput(request ->
                request.applicationName(APP).currentApplicationVersionId(2L).input(INPUT));
        refused("InvalidApplicationConfiguration", "no stream called names", () -> start("3.1", "NOW"));
        addNames(3, "tables/names.csv");
        refused("InvalidApplicationConfiguration", "s3://bucket/tables/names.csv", () -> start("3.1", "NOW"));

        Path file =
                Files.createDirectory(folder.resolve("allowed/bucket/tables")).resolve("names.csv");
        Files.writeString(file, "1,one\n");
        start("3.1", "NOW");
        Files.writeString(file, "1,een\n");
        putNumber(1);
        assertThat(results("out")).containsExactly("{\"NAME\":\"one\"}");
        update(4, update -> update.referenceDataSourceUpdates(table -> table.referenceId("4.1")));
        putNumber(1);

        assertThat(results("out")).containsExactly("{\"NAME\":\"one\"}", "{\"NAME\":\"een\"}");
        refused(
                "CodeValidation",
                "called names",
                () -> first.deleteApplicationReferenceDataSource(request -> request.applicationName(APP)
                        .currentApplicationVersionId(5L)
                        .referenceId("4.1")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"../../outside.csv", "link.csv", "/"})
    void noKeyLeadsOutOfTheAllowedFolder(String key) throws IOException {
        Path outside = Files.writeString(folder.resolve("outside.csv"), "1,secret\n");
        Files.createSymbolicLink(folder.resolve("allowed/bucket/link.csv"), outside);
        create(NAMES);
        addNames(1, key.equals("/") ? outside.toString() : key);

        refused("InvalidApplicationConfiguration", "None of those folders", () -> start("NOW"));
    }

    @Test
    void tagsAreNoPartOfAVersion() {
        String arn = create(TOTALS).applicationARN();

        first.tagResource(request -> request.resourceARN(arn).tags(tag("a", "1"), tag("b", "2")));
        first.tagResource(request -> request.resourceARN(arn).tags(tag("a", "3")));
        first.untagResource(request -> request.resourceARN(arn).tagKeys("b"));
        refused(
                "TooManyTags",
                "50",
                () -> first.tagResource(request -> request.resourceARN(arn)
                        .tags(IntStream.range(0, 50)
                                .mapToObj(key -> tag("k" + key, ""))
                                .toList())));

        assertThat(first.listTagsForResource(request -> request.resourceARN(arn))
                        .tags())
                .containsExactly(tag("a", "3"));
        assertThat(describe().applicationVersionId()).isEqualTo(1);
    }

    @Test
    void deletingNeedsTheTimeOfCreation() {
        create(TOTALS);
        start("NOW");
        Instant created = describe().createTimestamp();

        refused(
                "InvalidArgument",
                "CreateTimestamp",
                () -> first.deleteApplication(
                        request -> request.applicationName(APP).createTimestamp(created.plusSeconds(1))));
        first.deleteApplication(request -> request.applicationName(APP).createTimestamp(created));

        assertThat(first.listApplications().applicationSummaries()).isEmpty();
        assertThat(server.applications().statuses()).isEmpty();
    }

    @Test
    void listsByNameInPages() {
        List.of("c", "a", "b").forEach(name -> first.createApplication(request -> request.applicationName(name)));

        var page = first.listApplications(request -> request.limit(2));
        var rest = first.listApplications(request -> request.limit(2).exclusiveStartApplicationName("b"));

        assertThat(page.applicationSummaries())
                .extracting(ApplicationSummary::applicationName)
                .containsExactly("a", "b");
        assertThat(rest.applicationSummaries())
                .extracting(ApplicationSummary::applicationName)
                .containsExactly("c");
        assertThat(List.of(page.hasMoreApplications(), rest.hasMoreApplications()))
                .containsExactly(true, false);
    }

    @Test
    void showsAndControlsAnApplicationThatWasDeployedFromFiles() {
        String sql = "CREATE SOURCE source_sql_stream_001 (\"n\" INTEGER) WITH (stream = 'in');\n" + TOTALS;
        server.applications()
                .deploy(new Deployment(APP, List.of(new SqlText("totals.sql", sql)), Map.of(), null, null));

        assertThat(describe().applicationCode()).isEqualTo(sql);
        refused("UnsupportedOperation", "pumphouse deploy", () -> addOutput(1, OUTPUT));
        refused("ResourceInUse", APP, () -> create(TOTALS));
        stopApplication();
        assertThat(first.listApplications().applicationSummaries())
                .extracting(ApplicationSummary::applicationStatus)
                .containsExactly(ApplicationStatus.READY);
        first.startApplication(request -> request.applicationName(APP).inputConfigurations(List.of()));
        putNumber(7);
        assertThat(results("totals.RESULTS")).containsExactly("{\"TOTAL\":7}");
    }

    private ApplicationSummary create(String code) {
        return first.createApplication(request -> request.applicationName(APP)
                        .applicationCode(code)
                        .inputs(INPUT)
                        .outputs(OUTPUT))
                .applicationSummary();
    }

    private void createWith(Consumer<Input.Builder> change) {
        first.createApplication(
                request -> request.applicationName(APP).applicationCode(TOTALS).inputs(INPUT.copy(change)));
    }

    private ApplicationDetail describe() {
        return first.describeApplication(request -> request.applicationName(APP))
                .applicationDetail();
    }

    private void start(String position) {
        start("1.1", position);
    }

    private void start(String inputId, String position) {
        first.startApplication(request -> request.applicationName(APP)
                .inputConfigurations(input -> input.id(inputId)
                        .inputStartingPositionConfiguration(at -> at.inputStartingPosition(position))));
    }

    private void stopApplication() {
        first.stopApplication(request -> request.applicationName(APP));
    }

    private void update(long version, Consumer<ApplicationUpdate.Builder> update) {
        first.updateApplication(request -> request.applicationName(APP)
                .currentApplicationVersionId(version)
                .applicationUpdate(update));
    }

    private void addOutput(long version, Output output) {
        first.addApplicationOutput(request -> request.applicationName(APP)
                .currentApplicationVersionId(version)
                .output(output));
    }

    private void addNames(long version, String key) {
        first.addApplicationReferenceDataSource(request -> request.applicationName(APP)
                .currentApplicationVersionId(version)
                .referenceDataSource(table -> table.tableName("NAMES")
                        .s3ReferenceDataSource(
                                object -> object.bucketARN(BUCKET).fileKey(key).referenceRoleARN(ROLE))
                        .referenceSchema(schema("CSV", column("n", "INTEGER"), column("name", "VARCHAR(8)")))));
    }

    private static SourceSchema schema(String format, RecordColumn... columns) {
        return SourceSchema.builder()
                .recordFormat(type -> type.recordFormatType(format))
                .recordColumns(columns)
                .build();
    }

    private static RecordColumn column(String name, String type) {
        return RecordColumn.builder().name(name).sqlType(type).build();
    }

    private static Tag tag(String key, String value) {
        return Tag.builder().key(key).value(value).build();
    }
}
