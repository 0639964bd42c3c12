package pumphouse.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pumphouse.sql.text.SqlText;

class ServerlessTest extends ProjectTest {
    @Test
    void theProjectAndItsFragmentBothFindTheSqlFromTheRoot() {
        Path service = project.write("serverless.yml", """
                service: gates
                resources:
                  - ${file(resources/missing.yml)}
                  - ${file(./resources/analytics.yml)}
                """);
        Path fragment = project.write("resources/analytics.yml", Project.withCode("${file(sql/gates.sql)}"));
        project.write("resources/sql/gates.sql", "the wrong one");
        SqlText code = new SqlText(project.write("sql/gates.sql", "the code;\n").toString(), "the code;\n");

        assertThat(Definitions.read(fragment, Map.of()).get(0).texts()).containsExactly(code);
        ImportedApplication whole = Definitions.read(service, Map.of()).get(0);
        assertThat(whole.texts()).containsExactly(code);
        assertThat(Project.warnings(whole))
                .containsExactly("There is no file resources/missing.yml, so this part of the template is left out");
    }

    @Test
    void withoutAProjectFileTheNearestFolderThatFitsIsTheRoot() {
        Path fragment = project.write("resources/analytics.yml", Project.withCode("${file(sql/gates.sql)}"));
        project.write("sql/gates.sql", "the code");

        assertThat(Definitions.read(fragment, Map.of()).get(0).sql()).isEqualTo("the code;\n");
    }

    @Test
    void variablesNestAndFallBack() {
        project.write("sizes.json", "{\"dev\": {\"size\": 1}, \"live\": {\"size\": 9}}");
        String service = """
                service: gates
                custom:
                  stage: ${opt:stage, 'dev'}
                resources:
                """
                + Project.withCode("${self:service} ${file(sizes.json):${self:custom.stage}.size}")
                        .indent(2);

        assertThat(project.read(service).sql()).isEqualTo("gates 1;\n");
        assertThat(project.read(service, Map.of("opt:stage", "live")).sql()).isEqualTo("gates 9;\n");
    }

    @Test
    void theEnvironmentIsNeverRead() {
        assertThat(project.error(Project.withCode("${env:PATH}"))).contains("--parameter env:PATH=VALUE");
    }

    @Test
    void aFileThatIncludesItselfIsRefused() {
        project.write("loop.sql", "a ${file(loop.sql)}");

        assertThat(project.error(Project.withCode("${file(loop.sql)}"))).contains("LIMIT_EXCEEDED");
    }
}
