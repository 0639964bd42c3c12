package pumphouse.formats.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.formats.Reading;
import pumphouse.formats.input.Block;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Projection;
import pumphouse.formats.input.RowCollector;
import pumphouse.formats.value.Words;

/** The fast path must give what Jackson and the general coercions give, on good records and on damaged ones. */
class FastPathFuzzTest {
    private static final Reading READING = Reading.of(
            "i INTEGER; l BIGINT DISCOVERED; m DECIMAL(12,3); d DOUBLE;"
                    + " e DOUBLE DISCOVERED; r REAL; s VARCHAR; c VARCHAR(3); t TIMESTAMP; day DATE; b BOOLEAN;"
                    + " x BIGINT PATH $.o.i; y VARCHAR PATH $.o.o.s; z DOUBLE PATH $.list[1]; w VARCHAR PATH $.list[0].s",
            "time_zone=Europe/Brussels");
    private static final List<String> KEYS = List.of(
            "i",
            "l",
            "m",
            "d",
            "e",
            "r",
            "s",
            "c",
            "t",
            "day",
            "b",
            "o",
            "o",
            "list",
            "S",
            "O",
            "\\u0069",
            "é",
            "a_key_of_fifteen",
            "a_key_that_is_longer_than_three_words",
            "a_key_that_is_longer_then_three_words");
    private static final List<String> TEXTS = List.of(
            "a",
            "bcd",
            " ",
            "\\n",
            "\\\"",
            "\\\\",
            "\\/",
            "\\u00e9",
            "\\ud83d\\ude00",
            "\\ud83d",
            "é",
            "€",
            "😀",
            "}{",
            "01234567");
    private static final byte[] DAMAGE = HexFormat.of().parseHex("7b7d5b5d222c3a5c300a002e652d2075c0c3eda080f4ff");

    private Random random = new Random(0);
    private Reading reading = READING;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void agreesWithJackson(long seed) {
        random = new Random(seed);
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (int record = 0; record < 10_000; record++) {
            text.writeBytes(damaged(Reading.utf8(object(0))));
            text.writeBytes(Reading.utf8(random.nextInt(20) == 0 ? "" : "\n"));
        }
        byte[] bytes = text.toByteArray();
        List<String> expected = decode(bytes, null);
        assertThat(expected).filteredOn(line -> line.startsWith("!")).hasSizeBetween(1000, 6000);
        assertSameLines(decode(bytes, new ShapeSampler(0)), expected);
        assertSameLines(READING.read("in", Reading.trickle(bytes, 50 + (int) seed), 2, true), expected);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8})
    void compiledShapesAgreeWithJackson(long seed) {
        random = new Random(seed);
        // Fields that are not wanted are still checked.
        reading = seed % 2 == 0 ? READING : new Reading(READING.layout(), Set.of(2, 8));
        List<String> keys = new ArrayList<>(
                List.of("i", "l", "m", "s", "c", "t", "b", "é", "unread", "a_key_that_is_longer_than_three_words"));
        Collections.shuffle(keys, random);
        String gap = pick(List.of("", " ", "\r\n  "));
        List<String> templates = Stream.of(keys, keys.subList(0, 4))
                .map(some -> some.stream()
                        .map(key -> "\"" + key + "\":" + gap + "<" + key + ">")
                        .collect(Collectors.joining("," + gap, "{", ",\"o\":{\"i\":<i>},\"skipped\":<list>}")))
                .toList();
        Map<String, String> usual = Map.of(
                "i",
                "1",
                "l",
                "2",
                "m",
                "3.5",
                "b",
                "true",
                "t",
                "\"2024-01-01 00:00:00\"",
                "unread",
                "0",
                "c",
                "\"abc\"",
                "list",
                "[1,\n2]");
        Pattern hole = Pattern.compile("<(.+?)>");
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (int record = 0; record < 5_000; record++) {
            boolean settled = record > 300;
            byte[] bytes = Reading.utf8(hole.matcher(pick(templates))
                    .replaceAll(key -> Matcher.quoteReplacement(
                            settled && random.nextInt(4) == 0
                                    ? value(key.group(1).replace("unread", "l"), 1)
                                    : usual.getOrDefault(key.group(1), "\"text\""))));
            text.writeBytes(settled ? damaged(bytes) : bytes);
            text.write('\n');
        }
        ShapeSampler sampler = new ShapeSampler(1 << 20);
        sampler.missed(2 << 20);

        assertSameLines(decode(text.toByteArray(), sampler), decode(text.toByteArray(), null));
        assertThat(sampler.shapes()).hasSize(2);
    }

    @Test
    void takesOrdinaryRecordsWithoutJackson() {
        Projection projection = projection();
        RowCollector rows = projection.collector();
        rows.startRecords(List.of());
        ShapeScanner scanner = new ShapeScanner(JsonLayout.of(projection), rows, new ShapeSampler(0));
        for (String record : List.of(
                "{\"i\":1,\"s\":\"é\\n\"}",
                "{ \"S\" : [1,{\"a\":[]}], \"I\" : \"2\" }",
                "{\"o\":{\"o\":{\"s\":null},\"i\":3},\"list\":[{},2.5,3,4],\"other\":{\"a\":true}}",
                "{}")) {
            byte[] bytes = Reading.utf8(record);
            assertThat(scanner.scan(Words.padded(bytes, 0, bytes.length), 0, bytes.length))
                    .as(record)
                    .isEqualTo(bytes.length);
        }
    }

    private static void assertSameLines(List<String> actual, List<String> expected) {
        for (int index = 0; index < Math.min(actual.size(), expected.size()); index++) {
            assertThat(actual.get(index)).isEqualTo(expected.get(index));
        }
        assertThat(actual.size()).isEqualTo(expected.size());
    }

    private Projection projection() {
        return new Projection(
                reading.layout(),
                reading.wanted(),
                FormatOptions.of(reading.layout().options()));
    }

    private List<String> decode(byte[] bytes, ShapeSampler sampler) {
        RowCollector rows = projection().collector();
        rows.start((from, to) -> Arrays.copyOfRange(bytes, from, to), 0);
        new JsonDecoder(JsonLayout.of(projection()), rows, sampler)
                .decodeWhole(new Block(Words.padded(bytes, 0, bytes.length), 0, bytes.length, true));
        return reading.lines(rows.finishRecords().placed("in", 1), true);
    }

    private byte[] damaged(byte[] record) {
        int place = 1 + random.nextInt(record.length - 1);
        int damage = random.nextInt(16);
        if (damage < 2) {
            record[place] = DAMAGE[random.nextInt(DAMAGE.length)];
        }
        return damage == 2 ? Arrays.copyOf(record, place) : record;
    }

    private String object(int depth) {
        return Stream.generate(() -> pick(KEYS))
                .limit(random.nextInt(5))
                .map(key -> "\"" + key + "\":" + blank() + value(key, depth))
                .collect(Collectors.joining("," + blank(), "{" + blank(), blank() + "}"));
    }

    private String value(String key, int depth) {
        String kind = random.nextInt(12) == 0 || key.length() > 4 ? pick(KEYS) : key;
        String quote = random.nextInt(4) == 0 ? "\"" : "";
        return switch (depth > 3 ? "b" : kind) {
            case "i" -> quote + number(10, 0) + quote;
            case "l" -> quote + number(19, 0) + quote;
            case "m", "r" -> quote + number(9, 3) + quote;
            case "d", "e" -> quote + number(4, 17) + pick(List.of("", "", "", "e2", "E-3")) + quote;
            case "t" ->
                "\"" + date() + pick(List.of("T", " ")) + twoDigits(25) + ":" + twoDigits(61) + ":" + twoDigits(61)
                        + pick(List.of("", ".5", ".123456"))
                        + pick(List.of("", "Z", " UTC", "+05:30", " -01:00", "+0100")) + "\"";
            case "day" -> "\"" + date() + "\"";
            case "b" -> pick(List.of("true", "false", "null", "0"));
            case "o", "O" -> object(depth + 1);
            case "list" ->
                Stream.generate(() -> value(pick(List.of("o", "d", "d")), depth + 1))
                        .limit(random.nextInt(4))
                        .collect(Collectors.joining("," + blank(), "[", "]"));
            default ->
                Stream.generate(() -> pick(TEXTS)).limit(random.nextInt(7)).collect(Collectors.joining("", "\"", "\""));
        };
    }

    private String number(int mostWhole, int mostDecimals) {
        String whole = new BigInteger(digits(1 + random.nextInt(mostWhole))).toString();
        int decimals = random.nextInt(mostDecimals + 1);
        return (random.nextInt(4) == 0 ? "-" : "") + whole + (decimals == 0 ? "" : "." + digits(decimals));
    }

    private String date() {
        return digits(4) + "-" + twoDigits(13) + "-" + twoDigits(32);
    }

    private String digits(int count) {
        return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
    }

    private String twoDigits(int bound) {
        return Integer.toString(100 + random.nextInt(bound)).substring(1);
    }

    private String blank() {
        return random.nextInt(4) > 0 ? "" : pick(List.of(" ", " ", "  ", "\t", "\r\n  "));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
