package pumphouse.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
    private static final Reading SALES = Reading.of("sold_on DATE; city VARCHAR; amount DECIMAL(8,2)");
    private static final Reading AMOUNTS = Reading.of("id INTEGER; amount DOUBLE");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sold_on,city,amount\n2024-02-01,Zürich,1234.50\n2024-02-13,Gent,-7\n",
                "\uFEFFsold_on,city,amount\r\n2024-02-01,Zürich,1234.50\r\n2024-02-13,Gent,-7",
                "sold_on\tcity\tamount\r2024-02-01\tZürich\t1234.5\r2024-02-13\tGent\t-7\r",
                "sold_on;city;amount\n01.02.2024;Zürich;1.234,50\n13.02.2024;Gent;-7\n",
                "sep=;\nsold_on;city;amount\n01/02/2024;Zürich;1 234,5\n13/02/2024;Gent;\u22127\n",
                "Sales, by city\n,,\nsold_on,city,amount\n\n2/1/24,Zürich,\"1,234.50\"\n,,\n2/13/24,Gent,-7\n \n",
                "AMOUNT , Sold On,note,City\n 1234.50 ,1 Feb 2024,, \"Zürich\" \n-7,\"February 13, 2024\",x,Gent \n",
                "sold_on,city,amount\n2024/2/1,Zürich,1234.50,\nsold_on,city,amount\n20240213,Gent,-7\n"
            })
    void readsFilesAsPeopleSaveThem(String text) {
        assertThat(SALES.read("in.csv", text)).containsExactly("2024-02-01|Zürich|1234.50", "2024-02-13|Gent|-7.00");
    }

    @Test
    void settlesANumberByTheRestOfTheFile() {
        assertThat(AMOUNTS.read("in", "id;amount\n1;1.234\n2;0,5\n")).containsExactly("1|1234.0", "2|0.5");
        assertThat(AMOUNTS.read("in", "id;amount\n1;1.234\n2;0.5\n")).containsExactly("1|1.234", "2|0.5");
        assertThat(AMOUNTS.read("in", "id,amount\n\"1,234\",1.234\n")).containsExactly("1234|1.234");
    }

    @Test
    void stopsAtAnAmbiguityAndNamesTheOption() {
        String text = "id;amount\n1;5\n2;1,234\n3;6\n";
        assertThat(AMOUNTS.read("in", text))
                .containsExactly(
                        "1|5.0",
                        "!! in:3: column amount: the ',' in '1,234' may mark decimals or thousands;"
                                + " set decimal_mark = '.' or decimal_mark = ','");
        assertThat(Reading.of("amount DOUBLE", "decimal_mark=,").read("in", text))
                .contains("1.234");
        assertThat(Reading.of("day DATE").read("in", "day\n01/02/2024\n").get(0))
                .startsWith("!! in:2")
                .contains("date_order");
        assertThat(Reading.of("day DATE").read("in", "day\n24/01/02\n").get(0)).contains("day or the year");
        assertThat(Reading.of("day DATE", "date_order=mdy").read("in", "day\n01/02/2024\n"))
                .containsExactly("2024-01-02");
    }

    @Test
    void namesAMissingOrRepeatedColumn() {
        assertThat(AMOUNTS.read("in", "id,price\n1,2\n").get(0))
                .startsWith("!! in:1: the header has no column 'amount', only 'id', 'price'");
        assertThat(AMOUNTS.read("in", "1,2\n").get(0)).contains("header = false");
        assertThat(AMOUNTS.read("in", "id,amount,amount\n1,2,3\n").get(0)).contains("'amount' more than once");
        assertThat(Reading.of("a INTEGER PATH #3; b INTEGER PATH id").read("in", "id,amount,amount\n1,2,3\n"))
                .containsExactly("3|1");
    }

    @Test
    void aBrokenRowSpoilsOnlyItself() {
        String text =
                "id,name\n1,\"two\nlines, \"\"quoted\"\"\"\n2,\"open\n3,\"c\"\n4\n5,e,extra\n6,\"Jaws\" 2\n7,\"open";
        assertThat(Reading.of("id INTEGER; name VARCHAR").read("in", text))
                .containsExactly(
                        "1|two\nlines, \"quoted\"",
                        "! in:4: a quote is not closed",
                        "3|c",
                        "! in:6: the row has 1 cell, but the header has 2",
                        "! in:7: the row has 3 cells, but the header has 2",
                        "6|\"Jaws\" 2",
                        "! in:9: a quote is not closed");
    }

    @Test
    void readsAnotherEncodingOnlyWhenItIsNamed() {
        byte[] latin = "city\nZürich\n".getBytes(StandardCharsets.ISO_8859_1);
        assertThat(Reading.of("city VARCHAR").read("in", latin).get(0)).startsWith("! in:2: the text is not UTF-8");
        assertThat(Reading.of("city VARCHAR", "encoding=windows-1252").read("in", latin))
                .containsExactly("Zürich");
        assertThat(Reading.of("city VARCHAR").read("in", "city\n😀\n".getBytes(StandardCharsets.UTF_16)))
                .containsExactly("😀");
    }

    @Test
    void mapsByPositionAsKdaDid() {
        Reading reading = Reading.of(
                "a VARCHAR; b INTEGER; c VARCHAR", "format=csv", "mapping=kda", "delimiter=::", "row_delimiter=$$");
        String text = " x ::1::y::extra$$$$\"p::q\"::::$$z";
        assertThat(reading.records(text))
                .containsExactly(" x |1|y", "p::q|NULL|", "z|NULL|NULL")
                .isEqualTo(reading.read("in", text));
    }

    @Test
    void readsAHeaderInEachRecordOnlyWhenToldTo() {
        assertThat(Reading.of("a INTEGER; b INTEGER", "format=csv").records("1,2\n3,4"))
                .containsExactly("1|2", "3|4");
        assertThat(Reading.of("a INTEGER; b INTEGER", "format=csv", "header=true")
                        .records("b,a\n1,2", "a,b\n3,4"))
                .containsExactly("2|1", "3|4");
    }

    @Test
    void readsTextLineByLine() {
        assertThat(Reading.of("line VARCHAR").read("in", "\"a, b \r\n\n[c]")).containsExactly("\"a, b ", "[c]");
    }
}
