package pumphouse.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DefinitionsTest extends ProjectTest {
    private static final String GATES = """
            CREATE SOURCE "Visits_001" (
                "gate" VARCHAR(8) PATH '$.Gate-Id')
              WITH (format = 'json', mapping = 'kda', stream = 'visits');

            CREATE STREAM TOTALS (gate VARCHAR(8));
            CREATE PUMP copy AS INSERT INTO TOTALS SELECT STREAM "gate" FROM "Visits_001";

            CREATE SINK "output_1" FROM TOTALS
              WITH (connector = 'stream', stream = 'totals', format = 'csv', names = 'folded');
            """;

    @ParameterizedTest
    @MethodSource("pumphouse.definitions.Project#samples")
    void everyFormGivesTheSameSql(String sample) {
        ImportedApplication application =
                project.read("\uFEFF" + Project.sample(sample).replace("\n", "\r\n"));

        assertThat(application.name()).isEqualTo("gates");
        assertThat(application.sql()).isEqualTo(GATES);
        assertThat(application.warnings()).isEmpty();
        assertThat(Definitions.looksLikeDefinition(project.folder().resolve("stack")))
                .isTrue();
    }

    @Test
    void readsTheOutputOfGetTemplate() {
        assertThat(project.read("{\"TemplateBody\": " + Project.sample("stack-v2.json") + "}")
                        .sql())
                .isEqualTo(GATES);
        assertThat(project.read("TemplateBody: |\n"
                                + Project.sample("stack-v1.template").indent(2))
                        .sql())
                .isEqualTo(GATES);
    }

    @Test
    void sqlIsNotADefinition() {
        Path file = project.write("application", "--- note: {a}\n/* b: c */ CREATE STREAM s (a INT);");

        assertThat(Definitions.looksLikeDefinition(file)).isFalse();
        assertThat(Definitions.looksLikeDefinition(project.folder())).isFalse();
    }

    @Test
    void parallelCsvInputWithALambdaAndAReferenceTable() {
        ImportedApplication application = project.read("""
                ApplicationCode: ";"
                Inputs:
                  - NamePrefix: IN
                    InputParallelism: {Count: 2}
                    InputProcessingConfiguration:
                      InputLambdaProcessor: {ResourceARN: "arn:aws:lambda:r:000000000000:function:unzip:$LATEST"}
                    InputSchema:
                      RecordColumns: [{Name: A, SqlType: "decimal( 5, 2 )", Mapping: ignored}]
                      RecordFormat:
                        RecordFormatType: CSV
                        MappingParameters:
                          CSVMappingParameters: {RecordRowDelimiter: '\\r\\n', RecordColumnDelimiter: ;}
                ReferenceDataSources:
                  - TableName: it's "here"
                    S3ReferenceDataSource: {FileKey: o'clock.json}
                    ReferenceSchema:
                      RecordColumns: [{Name: select, SqlType: INT, Mapping: "['a b']"}, {Name: B, SqlType: INT, Mapping: b}]
                      RecordFormat:
                        RecordFormatType: JSON
                        MappingParameters: {JSONMappingParameters: {RecordRowPath: $.rows}}
                """);

        assertThat(application.texts().get(0).content()).isEqualTo("""
                CREATE SOURCE IN_001 (
                    A DECIMAL(5,2))
                  WITH (format = 'csv', mapping = 'kda', header = false, delimiter = ';', \
                row_delimiter = U&'\\000D\\000A', shard_share = '1/2', preprocess = 'unzip:$LATEST');

                CREATE SOURCE IN_002 (
                    A DECIMAL(5,2))
                  WITH (format = 'csv', mapping = 'kda', header = false, delimiter = ';', \
                row_delimiter = U&'\\000D\\000A', shard_share = '2/2', preprocess = 'unzip:$LATEST');

                CREATE REFERENCE TABLE "it's ""here""\" (
                    "select" INT PATH '$[''a b'']',
                    B INT PATH '$.b')
                  WITH (format = 'json', mapping = 'kda', row_path = '$.rows', path = 'o''clock.json');
                """);
        assertThat(Project.warnings(application)).isEmpty();
    }

    @Test
    void anOutputOfAStreamThatIsNeverCreatedIsAWarning() {
        ImportedApplication application = project.read("""
                ApplicationCode: |
                  -- CREATE STREAM GONE (a INT);
                  create or replace stream destination_sql_stream (a VARCHAR(9)) DESCRIPTION 'CREATE STREAM GONE';
                Outputs:
                  - Name: GONE
                  - Name: error_stream
                    LambdaOutput: {ResourceARN: "arn:aws:lambda:r:123456789012:function:page"}
                  - KinesisStreamsOutput: {ResourceARN: "arn:aws:kinesis:r:1:stream/${SECRET}"}
                """);

        assertThat(Project.warnings(application))
                .containsExactly("The application creates no stream GONE, so an output is left out");
        assertThat(application.texts().get(1).content()).isEqualTo("""
                CREATE SINK "output_1" FROM "error_stream"
                  WITH (connector = 'lambda', function = 'arn:aws:lambda:r:123456789012:function:page', names = 'folded');

                CREATE SINK "output_2" FROM DESTINATION_SQL_STREAM
                  WITH (connector = 'stream', names = 'folded');
                """);
    }

    @Test
    void eachApplicationOfATemplateGetsItsOwnOutputs() {
        List<ImportedApplication> applications = Definitions.read(project.write("stack", """
                Conditions: {Never: !Equals [a, b]}
                Resources:
                  First:
                    Type: AWS::KinesisAnalytics::Application
                    Properties: {ApplicationName: one, ApplicationCode: CREATE STREAM A (x INT)}
                  Second:
                    Type: AWS::KinesisAnalytics::Application
                    Properties: {ApplicationName: !Ref Unknown, ApplicationCode: CREATE STREAM B (x INT)}
                  Java:
                    Type: AWS::KinesisAnalyticsV2::Application
                    Properties: {RuntimeEnvironment: FLINK-1_15}
                  ByName:
                    Type: AWS::KinesisAnalytics::ApplicationOutput
                    Properties: {ApplicationName: one, Output: {Name: A}}
                  ByRef:
                    Type: AWS::KinesisAnalytics::ApplicationOutput
                    Properties: {ApplicationName: !Ref Second, Output: {Name: B}}
                  SwitchedOff:
                    Type: AWS::KinesisAnalytics::ApplicationOutput
                    Condition: Never
                    Properties: {ApplicationName: one, Output: {Name: error_stream}}
                  Stray:
                    Type: AWS::KinesisAnalytics::ApplicationOutput
                    Properties: {ApplicationName: three, Output: {Name: A}}
                """), Map.of("Typo", "1"));

        assertThat(applications).extracting(ImportedApplication::name).containsExactly("one", "Second");
        assertThat(applications.get(0).sql()).containsOnlyOnce("CREATE SINK").contains("FROM A\n");
        assertThat(applications.get(1).sql()).containsOnlyOnce("CREATE SINK").contains("FROM B\n");
        assertThat(Project.warnings(applications.get(0)))
                .containsExactly(
                        "Java is not an SQL application, and is left out",
                        "Stray belongs to no SQL application of this template, and is left out",
                        "The template has no parameter Typo");
    }
}
