package pumphouse.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** Errors point at what the user wrote. */
class PlacesTest extends ProjectTest {
    @Test
    void aMissingParameterIsShownWhereItIsUsed() {
        assertThat(project.error("Parameters: {Size: {Type: Number}} # \uD83D\uDE00\n"
                        + Project.withCode("!Sub |\n        SELECT\n        ${Size} MINUTE")))
                .isEqualTo("""
                        stack:8:9: INVALID_DEFINITION: Parameter Size has no default
                          8 |         ${Size} MINUTE
                            |         ^^^^^^^
                          hint: Give its value with --parameter Size=VALUE.""");
    }

    @Test
    void aTypeCannotCarrySql() {
        assertThat(project.error(Project.sample("create-v1.json").replace("varchar (8)", "INT); DROP")))
                .startsWith("stack:9:53: INVALID_DEFINITION: 'INT); DROP' is not an SQL type");
    }

    @Test
    void aNameCannotCarryAControlCharacter() {
        assertThat(project.error(Project.sample("create-v1.json").replace("\"Visits\"", "\"a\\u001b[2J\"")))
                .startsWith("stack:5:19: INVALID_DEFINITION: NamePrefix cannot be 'a [2J'");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            {"a": 1~ "b": 2} => stack:2:2: INVALID_DEFINITION: This is not valid JSON
            {"a": [1 => stack:1:9: INVALID_DEFINITION: This is not valid JSON
            {} {} => stack:1:4: INVALID_DEFINITION: There is more text
            a: 1~ b: 2 => stack:2:3: INVALID_DEFINITION: This is not valid YAML
            a: &a [*a] => stack:1:8: INVALID_DEFINITION: No value above is marked &a
            a: 1~---~b: 2 => stack:3:1: INVALID_DEFINITION: A second YAML document
            ~ => stack:1:1: INVALID_DEFINITION: This is not the definition of an application
            Resources: {} => stack:1:1: INVALID_DEFINITION: The template defines no application
            Inputs: [{Nameprefix: a}] => stack:1:10: INVALID_DEFINITION: An item of Inputs has no NamePrefix
            ApplicationName: a~RuntimeEnvironment: FLINK-1_8 => stack:2:21: UNSUPPORTED: This application runs on FLINK-1_8
            """)
    void aBrokenDefinitionIsLocated(String lines, String report) {
        assertThat(project.error(lines.replace('~', '\n'))).startsWith(report);
    }

    @Test
    void aLiteralBlockKeepsTheTemplatesLinesAndColumns() {
        String template =
                Project.withCode("!Sub # a | b\n        |-\n\n         one ${AWS::Partition}\n           needle");

        assertThat(placeOfNeedle(template)).isEqualTo("stack:9:12");
    }

    @Test
    void otherCodeIsATextOfItsOwn() {
        assertThat(placeOfNeedle(Project.withCode("\"one\\n  needle\""))).isEqualTo("stack (ApplicationCode):2:3");
        assertThat(placeOfNeedle(
                        Project.withCode("!Sub\n        - |\n          ${Two} needle\n        - Two: \"a\\nb\"")))
                .isEqualTo("stack (ApplicationCode):2:3");
    }

    @Test
    void indentationNeverEntersAString() {
        SqlText code = project.read(Project.withCode("|\n        -- it's\n        'two\n        lines'\n        end"))
                .texts()
                .get(0);

        assertThat(code.content()).endsWith("        'two\nlines'\n        end;\n");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            a -- b; => a; -- b;
            a; // b => a; // b
            a /* ; */ => a; /* ; */
            a ';--' => a ';--';
            -- nothing => -- nothing
            """)
    void theLastStatementIsEnded(String code, String ended) {
        assertThat(project.read(Project.withCode("\"" + code + "\"")).sql()).isEqualTo(ended + "\n");
    }

    private String placeOfNeedle(String template) {
        SqlText code = project.read(template).texts().get(0);
        int start = code.content().indexOf("needle");
        return project.local(new Span(code, start, start + 1).toString());
    }
}
