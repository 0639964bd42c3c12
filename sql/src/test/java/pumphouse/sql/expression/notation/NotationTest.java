package pumphouse.sql.expression.notation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.rows.TypeKind;

class NotationTest {
    private final Random random = new Random(7);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "yyyyMMddHHmmssSSS",
                "EEEE, MMMM d, yyyy G h:m:s.S a Z",
                "yyyy D kk mm ss SSS z",
                "YYYY w u K a m s S XXX",
                "yyyy MMM W E H m s S",
                "yyyy MM F E H m s S"
            })
    void aDatePatternReadsWhatTheJdkWrites(String letters) {
        DatePattern pattern = new DatePattern(letters);

        random.longs(500, -1L << 42, 1L << 43)
                .forEach(time -> assertThat(pattern.parse(pattern.format(time), 0))
                        .as(pattern.format(time))
                        .isEqualTo(time));
    }

    @Test
    void shortYearsFollowTheStartTime() {
        long in2060 = DatetimeText.parse("2060-06-01", TypeKind.DATE);

        assertThat(new DatePattern("yy").parse("79", in2060))
                .isEqualTo(DatetimeText.parse("2079-01-01", TypeKind.DATE));
        assertThat(new DatePattern("yy").parse("80", in2060))
                .isEqualTo(DatetimeText.parse("1980-01-01", TypeKind.DATE));
    }

    @Test
    void aNumberRangeMatchesJustItsNumbers() {
        for (int trial = 0; trial < 50; trial++) {
            int low = random.nextInt(100);
            int high = 100 + random.nextInt(1200);
            Predicate<String> matches = Regexes.compile(FastRegex.toJava("<" + low + "-" + high + ">"))
                    .asMatchPredicate();

            assertThat(IntStream.range(0, 1500)
                            .filter(number -> matches.test(Integer.toString(number)))
                            .toArray())
                    .isEqualTo(IntStream.rangeClosed(low, high).toArray());
        }
    }

    @Test
    void aZoneGivesTheRightOffsetInAnyOrder() {
        Zone zone = new Zone("America/New_York");

        random.longs(2000, 1_600_000_000_000L, 1_700_000_000_000L)
                .forEach(time -> assertThat(zone.offsetAt(time))
                        .isEqualTo(Instant.ofEpochMilli(time)
                                        .atZone(ZoneId.of("America/New_York"))
                                        .getOffset()
                                        .getTotalSeconds()
                                * 1000L));
    }
}
