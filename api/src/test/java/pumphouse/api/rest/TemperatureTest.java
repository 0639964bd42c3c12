package pumphouse.api.rest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import pumphouse.store.Dialect;

/** The temperature example, on eight days of readings from 28 weather stations. */
class TemperatureTest extends WithStore {
    private static final Path ROOT = Path.of(System.getProperty("pumphouse.root"));
    private static final Path READINGS = ROOT.resolve("../shared/data/derived/temperature-readings.jsonl.gz");

    @ParameterizedTest
    @EnumSource
    void givesTheRightAnswersInAnyOrder(Dialect dialect) throws IOException {
        assumeTrue(Files.exists(READINGS), "The real data is absent");
        List<String> readings;
        try (InputStream in = new GZIPInputStream(Files.newInputStream(READINGS))) {
            readings = new ArrayList<>(new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList());
        }

        List<JsonNode> inOrder = answers(dialect, readings);
        Collections.shuffle(readings, new Random(4));

        assertThat(answers(dialect, readings)).isEqualTo(inOrder);
    }

    private List<JsonNode> answers(Dialect dialect, List<String> readings) throws IOException {
        deploy(dialect, Files.readString(ROOT.resolve("examples/temperature/temperature.sql")));
        put("readings", readings);

        JsonNode days = rows("temperature/history?geohashes=u14&step=day");
        assertThat(days).hasSize(8);
        assertThat(days.get(0).get("bin").asText()).isEqualTo("2022-10-04 00:00:00.000");
        has(days.get(0), 3_661, 13.25351);
        has(days.get(1), 3_744, 15.94038);

        JsonNode cells = rows("temperature/snapshot?at=2022-10-05T12:00:00Z&step=hour&precision=4");
        assertThat(cells).hasSize(13);
        has(cells.get(cells.findValuesAsText("cell").indexOf("u14d")), 60, 17.48);

        JsonNode all = rows("temperature/history?step=year");
        assertThat(all.findValuesAsText("readings")).containsExactly("64354");
        return List.of(days, cells, all);
    }

    private static void has(JsonNode row, int readings, double mean) {
        assertThat(row.get("readings").asInt()).isEqualTo(readings);
        assertThat(row.get("mean").asDouble()).isCloseTo(mean, within(0.000005));
    }
}
