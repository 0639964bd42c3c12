package pumphouse.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FunctionsTest extends ProjectTest {
    private static final String SECTIONS = """
            Parameters:
              Size: {Type: Number, Default: 05}
              Given: {Type: String, Default: default}
              Missing: {Type: String}
              Stored: {Type: "AWS::SSM::Parameter::Value<String>", Default: /key}
              Sizes: {Type: CommaDelimitedList, Default: "1, 2 ,3"}
            Mappings:
              Map: {row: {cell: found}}
            Conditions:
              Yes: !Equals [!Ref Size, "05"]
              Unknown: !Equals [!Ref Missing, x]
              Either: !Or [!Condition Unknown, !Condition Yes]
              Both: !And [!Condition Unknown, !Not [!Condition Yes]]
              Circle: !Not [!Condition Circle]
            """;

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            !Ref Size => 05
            !Ref Given => given
            !Sub "a${Size}b${!Size}c${" => a05b${Size}c${
            !Sub ["${Size}${Inner}", {Size: 7, Inner: !Sub "<${Size}>", Unused: !Ref Missing}] => 7<05>
            {"Fn::Join": ["-", [a, !Ref "AWS::NoValue", {Ref: Size}]]} => a-05
            !Join ["+", !Ref Sizes] => 1+2+3
            !Select [1, !Split [".", a.b.c]] => b
            !Select [0, [a, !Ref Missing]] => a
            !FindInMap [Map, row, cell] => found
            !FindInMap [Map, other, cell, {DefaultValue: spare}] => spare
            !If [Either, a, !Ref Missing] => a
            !If [Both, !Ref Missing, b] => b
            !ImportValue export => imported
            !Ref App => App
            """)
    void evaluates(String expression, String text) {
        Map<String, String> parameters = Map.of("Given", "given", "export", "imported");

        assertThat(project.read(SECTIONS + Project.withCode(expression), parameters)
                        .sql())
                .isEqualTo(text + ";\n");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            !If [Unknown, a, b] => Parameter Missing has no default
            !Ref Stored => Parameter Stored is stored in AWS
            !Ref Nothing => The template has no parameter or resource Nothing
            !Sub "${Table.Arn}" => --parameter Table.Arn=VALUE
            "a{{resolve:ssm:key}}" => Only AWS knows the value of resolve:ssm:key
            !FindInMap [Map, row, nope] => row has no nope
            !If [Nope, a, b] => Conditions has no Nope
            !If [Circle, a, b] => This value refers to itself
            !Select [2, [a, b]] => Give a whole number from 0 to 1
            !Join [a] => Fn::Join has the wrong arguments
            !Sub "a${Sizes}" => ${Sizes} is not text
            !Base64 a => Pumphouse cannot evaluate Fn::Base64
            [a] => ApplicationCode must be text
            """)
    void refuses(String expression, String message) {
        assertThat(project.error(SECTIONS + Project.withCode(expression))).contains(message);
    }

    @Test
    void warnsOfAPseudoParameterThatReachesTheSql() {
        String template = Project.withCode("!Sub in ${AWS::Region}");

        assertThat(Project.warnings(project.read(template))).containsExactly("AWS::Region is taken to be 'us-east-1'");
        ImportedApplication told = project.read(template, Map.of("AWS::Region", "eu-west-1"));
        assertThat(told.sql()).isEqualTo("in eu-west-1;\n");
        assertThat(told.warnings()).isEmpty();
    }
}
