package pumphouse.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.sql.plan.RecordLayout;

/** Whatever is done to an input, it gives rows, bad records or an {@link InputException}, the same in any pieces. */
class DamagedInputTest {
    private static final String DAMAGE = "\"\",;\t\r\n\n {}[]<>/&:.0é\\";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Title\nid;v;t;s\n1;1,5;13/02/2024;\"a\n\"\"b\"\n2;1.234;01/02/2024;c\r\n3;;;\n",
                "[\n {\"id\":1,\"v\":1.5,\"s\":[{\"x\":\"a\"}]},\n {\n  \"id\":2,\"t\":\"2024-01-02\"\n }\n]\n{\"id\":3}{\"id\":4}",
                "<f><at>1</at><r id=\"1\"><v>1.5</v><s>a</s><s>b</s></r>\n<r id=\"2\"><t>2024-01-02</t></r></f>"
            })
    void neverFailsInAnotherWay(String sample) {
        Random random = new Random(7);
        Reading declared = Reading.of("id INTEGER; v DOUBLE; t DATE; s VARCHAR");
        for (int round = 0; round < 300; round++) {
            String text = damaged(sample, random);
            byte[] bytes = Reading.utf8(text);
            for (Reading reading : List.of(declared, discovered(bytes).orElse(declared))) {
                assertThat(reading.read("in", Reading.trickle(bytes, 1 + round % 3), 1, true))
                        .as(text)
                        .isEqualTo(reading.withOrigins("in", text));
            }
        }
    }

    private static String damaged(String sample, Random random) {
        StringBuilder text = new StringBuilder(sample);
        for (int edit = random.nextInt(3); edit >= 0; edit--) {
            int place = random.nextInt(text.length());
            text.replace(
                    place, place + random.nextInt(3), String.valueOf(DAMAGE.charAt(random.nextInt(DAMAGE.length()))));
        }
        return text.substring(0, random.nextInt(4) == 0 ? random.nextInt(text.length()) : text.length());
    }

    private static Optional<Reading> discovered(byte[] bytes) {
        try {
            Discovery found = Discovery.of("in", new ByteArrayInputStream(bytes), Reading.options());
            return Optional.of(Reading.of(new RecordLayout(found.fields(), found.options())));
        } catch (InputException e) {
            assertThat(e).hasMessageStartingWith("in");
            return Optional.empty();
        }
    }
}
