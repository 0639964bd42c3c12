package pumphouse.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pumphouse.sql.plan.RecordLayout;

class DiscoveryTest {
    @Test
    void givesJsonWideTypes() {
        String text = """
                {"n":1,"x":1,"d":0.99999999999999999,"s":"12","t":"2024-01-02T03:04:05Z","ok":true,"mixed":1,"list":[1],"none":null}
                broken
                {"n":-2,"x":2.5,"d":1,"s":"13","t":"2024-01-02 03:04","ok":null,"mixed":"a"}
                """;
        assertThat(describe(discover("in", text)))
                .isEqualTo(
                        "format=json n:BIGINT x:DOUBLE d:DECIMAL(19,17) s:VARCHAR t:TIMESTAMP ok:BOOLEAN mixed:VARCHAR"
                                + " list:VARCHAR none:VARCHAR");
    }

    @Test
    void flattensObjectsAndTheFirstArrayOfThem() {
        String text =
                "{\"it's\":{\"id\":1},\"id\":2,\"stops\":[{\"town\":\"A\"},{\"town\":\"B\"}],\"more\":[{\"x\":1}]}";
        assertThat(describe(discover("in", text)))
                .isEqualTo(
                        "format=json id0:BIGINT<$['it\\'s'].id> id:BIGINT town:VARCHAR<$.stops[*].town> more:VARCHAR");
        assertThat(rows("in", text)).containsExactly("1|2|A|[{\"x\":1}]", "1|2|B|[{\"x\":1}]");
    }

    @Test
    void findsTheDialectAndHeaderOfCsv() {
        String text = "Report;;;\n\ncode;price;day;\n007;1.234,5;01/02/2024;\n12;2;13/02/2024;\n";
        assertThat(describe(discover("in", text)))
                .isEqualTo("format=csv delimiter=; header=true code:VARCHAR price:DOUBLE day:DATE");
        assertThat(rows("in", text)).containsExactly("007|1234.5|2024-02-01", "12|2.0|2024-02-13");
    }

    @Test
    void namesColumnsThatHaveNoNameOfTheirOwn() {
        assertThat(describe(discover("in", "a,1\nb,2\n")))
                .isEqualTo("format=csv header=false COL_0:VARCHAR COL_1:BIGINT");
        assertThat(rows("in", ",v,v\n0,1,2\n")).containsExactly("0|1|2");
        assertThat(rows("in.csv", "price\n1,5\n2,25\n")).containsExactly("1.5", "2.25");
    }

    @Test
    void doesNotLetUnitsTotalsOrStandInsTurnNumbersIntoText() {
        assertThat(rows("in", "id,speed\n,km/h\n1,90\n2,n/a\n3,70\nTotal,160\n"))
                .map(line -> line.replaceFirst(": column.*", ""))
                .containsExactly("! in:2", "1|90", "! in:4", "3|70", "! in:6");
    }

    @Test
    void refusesToGuess() {
        assertThatThrownBy(() -> discover("in", "id;day\n1;01/02/2024\n"))
                .hasMessageContainingAll("in:2", "date_order");
        assertThatThrownBy(() -> discover("in", "id;v\n1;1.234\n")).hasMessageContainingAll("in:2", "decimal_mark");
        assertThatThrownBy(() -> discover("in", "\n")).hasMessage("in: there is no record to discover columns from");
    }

    @Test
    void takesProseForText() {
        assertThat(describe(discover("in", "starting\nready, at last\nstopped\n")))
                .isEqualTo("format=text line:VARCHAR");
    }

    @Test
    void findsTheRowsOfXml() {
        String text =
                "<f><at>2024-01-02</at><p id='1'><l k='a'><v>1</v></l><l k='b'><v>2</v></l></p><p id='2'><n>x</n></p></f>";
        assertThat(describe(discover("in", text)))
                .isEqualTo("format=xml row_path=/f/p id:BIGINT<@id> v_a:BIGINT<l[@k=\"a\"]/v> v_b:BIGINT<l[@k=\"b\"]/v>"
                        + " n:VARCHAR at:DATE</f/at>");
        assertThat(rows("in", text)).containsExactly("1|1|2|NULL|2024-01-02", "2|NULL|NULL|x|2024-01-02");
    }

    @Test
    void offersTheNamesThatKdaGave() {
        assertThat(Stream.of("speed", "year", "unit-id", "2nd").map(Discovery::kdaName))
                .containsExactly("speed", "COL_year", "COL_unitid", "COL_2nd");
        assertThat(describe(discover("in", "{\"year\":1,\"é\":2}", "mapping=kda")))
                .endsWith("COL_year:BIGINT<$.year> COL_1:BIGINT<$.é>");
    }

    private static Discovery discover(String name, String text, String... options) {
        return Discovery.of(name, new ByteArrayInputStream(Reading.utf8(text)), Reading.options(options));
    }

    private static List<String> rows(String name, String text) {
        Discovery found = discover(name, text);
        return Reading.of(new RecordLayout(found.fields(), found.options())).read(name, text);
    }

    private static String describe(Discovery found) {
        Stream<String> options = found.options().values().entrySet().stream()
                .map(option -> option.getKey() + "=" + option.getValue().value());
        Stream<String> fields = found.fields().stream()
                .map(field -> field.field().name() + ":" + field.field().type()
                        + (field.path() == null ? "" : "<" + field.path().value() + ">"));
        return Stream.concat(options, fields).collect(Collectors.joining(" "));
    }
}
