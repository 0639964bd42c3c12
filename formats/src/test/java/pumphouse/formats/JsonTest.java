package pumphouse.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.sql.plan.RecordLayout;

class JsonTest {
    private static final Reading A = Reading.of("a INTEGER");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\":1}\n{\"a\":2}\n",
                "\uFEFF{\"a\":1}\r\n\r\n\uFEFF{\"a\":2}",
                "{\"a\":1}{\"a\":2}",
                "[{\"a\":1},{\"a\":2}]",
                "[{\"a\":1}]\n[]\n[{\"a\":2}]\n",
                "[\n  {\n    \"a\": 1\n  },\n  {\n    \"b\": [\n      {}\n    ],\n    \"a\": 2\n  }\n]\n"
            })
    void readsEveryLayout(String text) {
        assertThat(A.read("in", text)).containsExactly("1", "2");
    }

    @Test
    void aBrokenLineSpoilsOnlyItself() {
        assertThat(A.withOrigins("in.json", "{\"a\":1}\n{\"a\":\n\n{\"a\":3}\n{\"a\":\"x\n {\"a\":5}\n[INFO] up\n7\n"))
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("1 @in.json:1 <- {\"a\":1}"),
                        line -> assertThat(line)
                                .startsWith("! in.json:2: invalid JSON")
                                .endsWith("<- {\"a\":"),
                        line -> assertThat(line).isEqualTo("3 @in.json:4 <- {\"a\":3}"),
                        line -> assertThat(line)
                                .startsWith("! in.json:5: invalid JSON")
                                .endsWith("<- {\"a\":\"x"),
                        line -> assertThat(line).startsWith("5 @in.json:6"),
                        line -> assertThat(line).startsWith("! in.json:7: ").endsWith("<- [INFO] up"),
                        line -> assertThat(line).isEqualTo("! in.json:8: the row is not a JSON object <- 7"));
    }

    @Test
    void aBrokenRecordSpoilsOnlyItself() {
        assertThat(A.records("{\"a\":1}", "{\"a\":", "", "{\"a\":3} {\"a\":4}"))
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("1"),
                        line -> assertThat(line).startsWith("! in:2: invalid JSON"),
                        line -> assertThat(line).isEqualTo("3"),
                        line -> assertThat(line).isEqualTo("4"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{\"a\":1},{\"a\":tru},{\"a\":3}]",
                "[{\"a\":1},null,{\"a\":3}]",
                "{\"a\":1}{\"a\":2,}{\"a\":3}",
                "[\n  {\"a\":1},\n  {\"a\":\"2,\n  {\"a\":3}\n]",
                "{\n  \"a\": 1\n}\n{\n  \"b\": [\n    {\"a\": 2 2},\n    {\"a\": 2}\n  ]\n}\n{\n  \"a\": 3\n}\n"
            })
    void aBrokenDocumentIsOneBadRecordInAnyLayout(String text) {
        assertThat(A.read("in.json", text)).hasSize(3).startsWith("1").endsWith("3");
    }

    @Test
    void reportsAnArrayThatIsCutShort() {
        assertThat(A.read("in.json", "[{\"a\":1},\n"))
                .containsExactly("1", "! in.json:2: the input ends before its array is closed");
    }

    @Test
    void followsPaths() {
        Reading reading =
                Reading.of("x INTEGER PATH $.p.x; second INTEGER PATH $.list[1]; odd VARCHAR PATH $['a b'].unit-id;"
                        + " list VARCHAR PATH $.list[0:]; gone INTEGER PATH $.p.x.y");
        assertThat(reading.read("in", "{\"p\":{\"x\":1},\"list\":[5, 6],\"a b\":{\"unit-id\":\"u\"}}{\"p\":null}"))
                .containsExactly("1|6|u|[5, 6]|NULL", "NULL|NULL|NULL|NULL|NULL");
    }

    @Test
    void flattensOneArrayWhetherOrNotItIsWanted() {
        Reading reading = Reading.of(
                "id INTEGER; town VARCHAR DISCOVERED PATH $.stops[0:].town; tags VARCHAR DISCOVERED PATH $.stops[*].tags[0:];"
                        + " first VARCHAR PATH $.stops[0].town");
        String text =
                "{\"stops\":[{\"town\":\"A\",\"tags\":[1]},{\"town\":\"B\"}],\"id\":1}{\"id\":2,\"stops\":[]}{\"id\":3}";
        assertThat(reading.read("in", text))
                .containsExactly("1|A|[1]|A", "1|B|NULL|A", "2|NULL|NULL|NULL", "3|NULL|NULL|NULL");
        assertThat(reading.wanting(0).read("in", text)).hasSize(4);
    }

    @Test
    void takesRowsFromTheRowPath() {
        Reading reading = Reading.of("a INTEGER PATH $.data.rows[0:].a; b INTEGER", "row_path=$.data.rows");
        assertThat(reading.read(
                        "in", "{\"data\":{\"rows\":[{\"a\":1,\"b\":2},{\"a\":\"x\"},{\"a\":3}]}}\n{\"data\":1}"))
                .containsExactly(
                        "1|2",
                        "! in:1: column a: 'x' is not an INTEGER",
                        "3|NULL",
                        "! in:2: the record has nothing at row_path");
    }

    @Test
    void matchesNamesExactlyOrElseByTheOnlyOneInAnotherCase() {
        assertThat(Reading.of("id INTEGER")
                        .read("in", "{\"ID\":1}{\"ID\":1,\"id\":2}{\"id\":3,\"Id\":1}{\"ID\":1,\"Id\":2}"))
                .containsExactly("1", "2", "3", "! in:1: column id: several keys fit its name when case is ignored");
        assertThat(Reading.of("e INTEGER; E INTEGER").read("in", "{\"E\":1}")).containsExactly("NULL|1");
        assertThat(Reading.of("id INTEGER", "mapping=kda").read("in", "{\"ID\":1}"))
                .containsExactly("NULL");
    }

    @Test
    void checksDeclaredFieldsThatAreNotWanted() {
        String text = "{\"a\":1,\"b\":2,\"c\":\"x\"}\n{\"a\":2,\"b\":\"x\"}\n{\"a\":3}";
        assertThat(Reading.of("a INTEGER; b INTEGER NOT NULL; c INTEGER DISCOVERED")
                        .wanting(0)
                        .read("in", text))
                .containsExactly(
                        "1|NULL|NULL",
                        "! in:2: column b: 'x' is not an INTEGER",
                        "! in:3: column b: there is no value, and it is NOT NULL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"$..a", "$.a[?(@.b)]", "$.a[", "$.*", "$.a[*].b[*].c", "$.other[*].c"})
    void refusesOtherPaths(String path) {
        RecordLayout layout =
                Reading.of("a INTEGER PATH $.a[*].x; b INTEGER PATH " + path).layout();
        assertThatThrownBy(() -> Layouts.check(layout)).hasMessageContaining("INVALID_PATH");
    }
}
