package pumphouse.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.sql.plan.RecordLayout;

/** Public data sets, which are not part of the repository. */
class RealDataTest {
    private static final Path DATA = Path.of(System.getProperty("pumphouse.root"), "../shared/data");

    @ParameterizedTest
    @CsvSource({
        "derived/meetpunten.tsv, 4254, id, BIGINT",
        "derived/temperature-readings.jsonl.gz, 64354, tempVal, DOUBLE",
        "derived/traffic-events.jsonl.gz, 4254, unieke_id, VARCHAR",
        "sensors/vlinder-2022-10.csv.gz, 64354, Datum, DATE",
        "taxi/fares-10k.csv.gz, 10000, key, VARCHAR",
        "taxi/fares-50k-sorted.csv.gz, 50000, date_time_of_pickup, TIMESTAMP",
        "taxi/yellow-2015-01-15.csv.gz, 9999, tpep_pickup_datetime, TIMESTAMP",
        "traffic/configuratie-2017-02-17.xml.gz, 4254, unieke_id, BIGINT",
        "traffic/verkeersdata-2017-04-27T1439.xml.gz, 4254, tijd_publicatie, TIMESTAMP",
        "traffic/mndot/speed_7578.csv, 1127, value, BIGINT",
        "weblogs/access-2025-01-29.log.gz, 4775, line, VARCHAR"
    })
    void readsEveryRowWithDiscoveredColumns(String file, int rows, String column, String type) throws IOException {
        Discovery found;
        try (InputStream sample = open(file)) {
            found = Discovery.of(file, sample, Reading.options());
        }
        assertThat(found.fields())
                .map(field -> field.field().name() + " " + field.field().type())
                .contains(column + " " + type);
        assertThat(Reading.of(new RecordLayout(found.fields(), found.options())).read(file, open(file), 2, false))
                .hasSize(rows)
                .noneMatch(line -> line.startsWith("!"));
    }

    @Test
    void theXmlFeedAndItsJsonEventsAgree() throws IOException {
        String common = "unieke_id INTEGER; tijd_laatst_gewijzigd TIMESTAMP; speed INTEGER PATH ";
        List<String> xml = Reading.of(
                        common + "meetdata[@klasse_id=\"2\"]/voertuigsnelheid_rekenkundig", "row_path=/miv/meetpunt")
                .read("xml", open("traffic/verkeersdata-2017-04-27T1439.xml.gz"), 1, false);
        List<String> json = Reading.of(common + "$.voertuigsnelheid_rekenkundig_klasse2")
                .read("json", open("derived/traffic-events.jsonl.gz"), 2, false);
        assertThat(xml).hasSize(4254).contains("30|2017-04-27 13:39:14.000|64").isEqualTo(json);
    }

    @Test
    void readsDecimalCommasInXml() throws IOException {
        assertThat(Reading.of("unieke_id INTEGER; lengtegraad_EPSG_4326 DOUBLE", "decimal_mark=,")
                        .read("xml", open("traffic/configuratie-2017-02-17.xml.gz"), 1, false))
                .isEqualTo(Reading.of("id INTEGER; longitude DOUBLE")
                        .read("tsv", open("derived/meetpunten.tsv"), 1, false));
    }

    private static InputStream open(String file) throws IOException {
        assumeTrue(Files.exists(DATA.resolve(file)), "the data set is absent");
        return Files.newInputStream(DATA.resolve(file));
    }
}
