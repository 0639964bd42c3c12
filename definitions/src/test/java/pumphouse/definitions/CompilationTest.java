package pumphouse.definitions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.ReferenceTable;
import pumphouse.sql.plan.Sink;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.SqlText;

/** What is imported is an application to the compiler. */
class CompilationTest extends ProjectTest {
    @ParameterizedTest
    @MethodSource("pumphouse.definitions.Project#samples")
    void theTextsCompileApartAndRunTogether(String sample) {
        ImportedApplication application = project.read(Project.sample(sample));
        String together = application.texts().stream().map(SqlText::content).collect(Collectors.joining());

        for (List<SqlText> texts : List.of(
                application.texts(),
                List.of(new SqlText("joined", together)),
                List.of(new SqlText("tidy", application.sql())))) {
            Plan plan = SqlCompiler.compile(texts, Environment.NONE);
            assertThat(plan.sources()).extracting(Source::name).containsExactly("Visits_001");
            assertThat(plan.sinks()).extracting(Sink::stream).containsExactly("TOTALS");
        }
    }

    @Test
    void awkwardNamesAndValuesArriveUnchanged() {
        ImportedApplication application = project.read("""
                ApplicationCode: CREATE STREAM "a""; --" (a INT) -- the end
                Inputs:
                  - NamePrefix: x"); CREATE
                    InputParallelism: {Count: 2}
                    InputSchema:
                      RecordColumns:
                        - {Name: SELECT, SqlType: double precision, Mapping: "$['\\\\\\t']"}
                        - {Name: PARTITION_KEY, SqlType: character varying (3)}
                        - {Name: TIMESTAMP, SqlType: timestamp}
                      RecordFormat: {RecordFormatType: JSON}
                ReferenceDataSources:
                  - TableName: TABLE
                    ReferenceSchema:
                      RecordColumns: [{Name: a, SqlType: INT}]
                      RecordFormat:
                        RecordFormatType: CSV
                        MappingParameters: {CSVMappingParameters: {RecordColumnDelimiter: "\\t"}}
                Outputs: [{Name: 'a"; --', LambdaOutput: {ResourceARN: ":function:f"}}, {Name: error_stream}]
                """);

        Plan plan = SqlCompiler.compile(List.of(new SqlText("tidy", application.sql())), Environment.NONE);

        assertThat(plan.sources()).extracting(Source::name).containsExactly("x\"); CREATE_001", "x\"); CREATE_002");
        assertThat(plan.sources().get(0).layout().fields().get(0).path().value())
                .isEqualTo("$['\\\t']");
        assertThat(plan.references()).extracting(ReferenceTable::name).containsExactly("TABLE");
        assertThat(plan.sinks()).extracting(Sink::stream).containsExactly("a\"; --", "error_stream");
    }

    @Test
    void anErrorInTheSqlPointsAtTheTemplatesLineWithItsVariablesFilled() {
        ImportedApplication application =
                project.read(Project.sample("stack-v1.template").replace("\"gate\"", "gait"));

        assertThatThrownBy(() -> SqlCompiler.compile(application.texts(), Environment.NONE))
                .hasMessageStartingWith(project.folder().resolve("stack") + ":26:64: UNKNOWN_COLUMN");
    }
}
