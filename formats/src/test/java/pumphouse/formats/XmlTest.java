package pumphouse.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class XmlTest {
    private static final String FEED = """
            <feed xmlns:x="urn:x">
              <at>2024-01-02T03:04:05Z</at>
              <road name="E17">
                <point id="1"><x:lane kind="car"><speed>90</speed></x:lane><x:lane kind="bus"><speed> 70 </speed></x:lane></point>
                <point id="2"><x:lane kind="bus"><speed/></x:lane><Note>a &amp; <![CDATA[<b>]]></Note></point>
              </road>
              <road name="E40"><point id="x"/><point id="4"/><length>12</length></road>
              <count>4</count>
            </feed>
            """;

    @Test
    void followsPathsInsideTheRow() {
        Reading reading = Reading.of(
                "id INTEGER; bus INTEGER PATH lane[@kind=\"bus\"]/speed; second VARCHAR PATH x:lane[2]/@kind; note VARCHAR",
                "row_path=/feed/road/point");
        assertThat(reading.read("in", FEED))
                .containsExactly(
                        "1|70|bus|NULL",
                        "2|NULL|NULL|a & <b>",
                        "! in:7: column id: 'x' is not an INTEGER",
                        "4|NULL|NULL|NULL");
    }

    @Test
    void findsValuesOutsideTheRowBeforeItOrAfterIt() {
        Reading reading = Reading.of(
                "at TIMESTAMP PATH /feed/at; road VARCHAR PATH /feed/road/@name; length INTEGER PATH ../length; n INTEGER PATH ../../count",
                "row_path=//point");
        assertThat(reading.read("in", FEED))
                .hasSize(4)
                .containsOnly("2024-01-02 03:04:05.000|E17|NULL|4", "2024-01-02 03:04:05.000|E40|12|4");
    }

    @Test
    void keepsARowThatFailsWhole() {
        assertThat(Reading.of("v INTEGER").withOrigins("in", "<a>\n<r k='1'><v>x</v></r><r><v>2</v></r></a>"))
                .containsExactly(
                        "! in:2: column v: 'x' is not an INTEGER <- <r k=\"1\"><v>x</v></r>",
                        "2 @in:2 <- <r><v>2</v></r>");
    }

    @Test
    void givesTheRowsBeforeAFault() {
        assertThat(Reading.of("v INTEGER", "row_path=r").read("in.xml", "<a><r v='1'/>\n<r v='2'></a>"))
                .hasSize(2)
                .startsWith("1")
                .last()
                .asString()
                .startsWith("!! in.xml:2: invalid XML");
    }

    @Test
    void refusesEntitiesAndDeepNesting() {
        Reading reading = Reading.of("v VARCHAR PATH .", "format=xml", "row_path=/a");
        assertThat(reading.read("in", "<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>")
                        .get(0))
                .contains("DTD is refused");
        assertThat(reading.read("in", "<a>&e;</a>").get(0)).contains("Undeclared general entity");
        assertThat(reading.read("in", "<a>".repeat(501)).get(0)).contains("nested more than 500");
        assertThat(reading.read("in", "<b/>")).containsExactly("!! in: no element is at row_path");
    }

    @Test
    void takesTheRootOfARecordForItsRow() {
        assertThat(Reading.of("v INTEGER", "format=xml").records("<a><v>1</v></a>", "<a><v>", "<a v='3'/><a v='4'/>"))
                .hasSize(4)
                .startsWith("1")
                .endsWith("3", "4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a//b", "a/../b", "@a/b", "a[last()]", "a[0]", "a/"})
    void refusesOtherPaths(String path) {
        assertThatThrownBy(() -> Layouts.check(
                        Reading.of("a INTEGER PATH " + path, "format=xml").layout()))
                .hasMessageContaining("INVALID_PATH");
    }
}
