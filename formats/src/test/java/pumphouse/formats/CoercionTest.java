package pumphouse.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CoercionTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            DECIMAL(18,17) => 0.99999999999999999 => 0.99999999999999999
            DECIMAL(5,2) => -1.5 => -1.50
            DECIMAL(5,2) => "1.250" => 1.25
            DECIMAL(5,2) => 1.255 => ! more decimals
            DECIMAL(5,2) => 1000 => ! too large
            BIGINT => 9007199254740993 => 9007199254740993
            BIGINT => 253402300799000 => 253402300799000
            BIGINT => -9223372036854775808 => -9223372036854775808
            BIGINT => 9223372036854775808 => ! too large
            BIGINT => 1e999999999 => ! too large
            BIGINT => "007" => 7
            BIGINT DISCOVERED => "007" => ! would lose
            BIGINT DISCOVERED => 1.5 => ! declare the column
            BIGINT DISCOVERED => true => ! is not a BIGINT
            INTEGER => 8.0 => 8
            INTEGER => 8.5 => ! more decimals
            INTEGER => 2147483648 => ! too large
            INTEGER => " 12 " => 12
            INTEGER => "" => ! is not an INTEGER
            INTEGER => true => 1
            INTEGER => [1] => ! is not an INTEGER
            TINYINT => -128 => -128
            REAL => 16777217 => 16777216.0
            DOUBLE => 1e400 => ! too large
            DOUBLE => "NaN" => ! is not a DOUBLE
            DOUBLE => "1,5" => ! decimal_mark
            DOUBLE => 9007199254740993 => 9007199254740992.0
            DOUBLE DISCOVERED => 9007199254740993 => ! more digits
            DOUBLE DISCOVERED => 0.99999999999999999 => ! more digits
            DOUBLE DISCOVERED => 40.712278000000005 => 40.712278000000005
            BOOLEAN => 2 => true
            BOOLEAN => "Yes" => true
            BOOLEAN => "maybe" => ! is not a BOOLEAN
            VARCHAR => 1.50 => 1.50
            VARCHAR => {"b": [1]} => {"b": [1]}
            VARCHAR => "\\u00e9\\/" => é/
            VARCHAR(2) => "😀😀😀" => 😀😀
            VARCHAR(2) DISCOVERED => "abc" => ! too long
            CHAR(3) => "a" => ~a  ~
            VARBINARY => "X'0A1B'" => Chs=
            BINARY(3) => "Chs=" => ChsA
            VARBINARY => 1 => ! is not a VARBINARY
            TIMESTAMP => "2021-03-14 06:15+05:30" => 2021-03-14 00:45:00.000
            TIMESTAMP => "2024-05-09T07:30:00.123456" => 2024-05-09 07:30:00.123
            TIMESTAMP => "2024-05-09 07:30:00.5 UTC" => 2024-05-09 07:30:00.500
            TIMESTAMP => "2024-05-09T07:30:00-0130" => 2024-05-09 09:00:00.000
            TIMESTAMP => "17/May/2015:10:05:03 +0200" => 2015-05-17 08:05:03.000
            TIMESTAMP => "2024-05-09" => 2024-05-09 00:00:00.000
            TIMESTAMP => "2023-02-29 00:00:00" => ! is not a TIMESTAMP
            TIMESTAMP => "01/02/2024" => ! set date_order
            TIMESTAMP => 1715239800 => ! read a count from 1970 as a BIGINT
            DATE => "2024-05-09 07:30:00" => 2024-05-09
            DATE DISCOVERED => "2024-05-09 07:30:00" => ! would lose its time
            TIME => "07:30:00.25" => 07:30:00.250
            """)
    void givesTheValueOrNamesTheCause(String type, String json, String expected) {
        String line = Reading.of("v " + type).read("in", "{\"v\":" + json + "}").get(0);
        if (expected.startsWith("! ")) {
            assertThat(line).startsWith("! in:1: column v: ").contains(expected.substring(2));
        } else {
            assertThat(line).isEqualTo(expected);
        }
    }

    @Test
    void placesTimesWithoutAnOffsetInTheZone() {
        assertThat(Reading.of("t TIMESTAMP", "time_zone=Europe/Brussels")
                        .records(
                                "{\"t\":\"2022-10-30 02:30:00\"}",
                                "{\"t\":\"2022-10-30 03:30\"}",
                                "{\"t\":\"2022-10-30T03:30:00Z\"}"))
                .containsExactly("2022-10-30 00:30:00.000", "2022-10-30 02:30:00.000", "2022-10-30 03:30:00.000");
    }

    @Test
    void takesAnyOtherTextForFalseAsKdaDid() {
        assertThat(Reading.of("b BOOLEAN", "mapping=kda").records("{\"b\":\"TRUE\"}{\"b\":\"yes\"}"))
                .containsExactly("true", "false");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"format=yaml", "time_zone=Mars", "encoding=none", "delimiter=", "decimal_mark=;", "header=1"})
    void refusesAWrongOption(String option) {
        assertThatThrownBy(() -> Layouts.check(Reading.of("a INTEGER", option).layout()))
                .hasMessageContaining("INVALID_OPTION");
    }
}
