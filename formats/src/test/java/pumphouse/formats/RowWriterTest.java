package pumphouse.formats;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import pumphouse.rows.Batch;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.rows.WordColumn;

class RowWriterTest {
    private static final Schema SCHEMA = Schema.of(
            new Field("name", SqlType.VARCHAR),
            new Field("price", SqlType.decimal(6, 2)),
            new Field("at", SqlType.TIMESTAMP));
    private static final Batch ROWS = new BatchBuilder(SCHEMA, 3)
            .add("a,\"b\"\u001b", -5L, 1_586_191_860_000L)
            .add("東京", 123_450L, -1L)
            .add("", null, null)
            .build();

    @Test
    void writesJsonLines() throws IOException {
        assertThat(written(RowWriter.Format.JSONL)).isEqualTo("""
                {"name":"a,\\"b\\"\\u001b","price":-0.05,"at":"2020-04-06 16:51:00.000"}
                {"name":"東京","price":1234.50,"at":"1969-12-31 23:59:59.999"}
                {"name":"","price":null,"at":null}
                """);
    }

    @Test
    void writesCsv() throws IOException {
        assertThat(written(RowWriter.Format.CSV).lines())
                .containsExactly(
                        "name,price,at",
                        "\"a,\"\"b\"\"\u001b\",-0.05,2020-04-06 16:51:00.000",
                        "東京,1234.50,1969-12-31 23:59:59.999",
                        "\"\",,");
    }

    @Test
    void alignsATableAndShowsControlCharacters() throws IOException {
        assertThat(written(RowWriter.Format.TABLE).lines())
                .containsExactly(
                        "name           price  at",
                        "-----------  -------  -----------------------",
                        "a,\"b\"\\u001b    -0.05  2020-04-06 16:51:00.000",
                        "東京         1234.50  1969-12-31 23:59:59.999",
                        "                NULL  NULL");
    }

    @Test
    void printsALongTableAsItGoes() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        RowWriter writer = RowWriter.of(RowWriter.Format.TABLE, SCHEMA, out);
        for (int batch = 0; batch < 1000; batch++) {
            writer.write(ROWS);
        }
        assertThat(out.toString(StandardCharsets.UTF_8).lines()).hasSizeGreaterThan(2000);
    }

    @Test
    void spellsEveryOtherType() {
        Schema schema = Schema.of(
                new Field("d", SqlType.DOUBLE),
                new Field("huge", SqlType.DOUBLE),
                new Field("r", SqlType.REAL),
                new Field("b", SqlType.BOOLEAN),
                new Field("bytes", SqlType.VARBINARY),
                new Field("span", SqlType.interval(TimeField.DAY, TimeField.SECOND)),
                new Field("point", SqlType.GEO_POINT));
        Batch row = new BatchBuilder(schema, 1)
                .add(
                        bits(12_345_678.9),
                        bits(Double.parseDouble("2e23")),
                        bits(0.1f),
                        1L,
                        new byte[] {10, 27},
                        -90_000_000L,
                        new GeoPoint(51.5, 4))
                .build();
        assertThat(new String(JsonRows.toBytes(schema, row, 0), StandardCharsets.UTF_8))
                .isEqualTo("{\"d\":12345678.9,\"huge\":2.0E23,\"r\":0.1,\"b\":true,\"bytes\":\"Chs=\","
                        + "\"span\":\"-1 01:00:00.000\",\"point\":{\"lat\":51.5,\"lon\":4.0}}");
    }

    @Test
    void aDoubleHasTheFewestDigitsThatReadBack() {
        SplittableRandom random = new SplittableRandom(1);
        for (int trial = 0; trial < 200_000; trial++) {
            long digits = random.nextLong() >> random.nextInt(8, Long.SIZE);
            double near = BigDecimal.valueOf(digits, random.nextInt(11)).doubleValue();
            double value = trial % 8 == 0 && near != 0 ? Math.nextUp(near) : near;
            BigDecimal shortest = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
            if (value == 0 || Math.abs(value) >= 1e-7) {
                assertThat(ValueText.of(SqlType.DOUBLE, new WordColumn(new long[] {bits(value)}), 0))
                        .isEqualTo(
                                shortest.setScale(Math.max(1, shortest.scale())).toPlainString());
            }
        }
    }

    private static long bits(double value) {
        return Double.doubleToLongBits(value);
    }

    private static String written(RowWriter.Format format) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        RowWriter writer = RowWriter.of(format, SCHEMA, out);
        writer.write(ROWS);
        writer.finish();
        return out.toString(StandardCharsets.UTF_8);
    }
}
