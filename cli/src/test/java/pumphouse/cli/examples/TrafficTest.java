package pumphouse.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.TestSlack;
import pumphouse.testkit.WebServer;

class TrafficTest extends WithExample {
    private static final String TOTALS =
            "SELECT count(*), sum(speed), count(*) FILTER (WHERE speed < 40) FROM situation";

    @Test
    void fromPolledXmlToTheLookupTheArchiveAndSlack() throws Exception {
        String document = unzipped("traffic/verkeersdata-2017-04-27T1439.xml.gz");
        String later = document.replaceFirst("(<tijd_publicatie>2017-04-27T14:)39", "$142");
        Files.copy(data("derived/meetpunten.tsv"), folder.resolve("places.tsv"));
        try (WebServer authority = new WebServer(request -> WebServer.Reply.of(200, document));
                TestSlack slack = new TestSlack(InstantSource.system())) {
            serve(Map.of("FEED_URL", authority.url("/verkeersdata"), "FEED_EVERY", "300 ms", "SLACK_URL", slack.url()));
            deploy("traffic", "traffic");

            Eventually.passes(() -> assertThat(sql(TOTALS)).containsExactly("3710|327313|258"));
            JsonNode point = get("/api/tables/situation/rows/30");
            assertThat(point.get("place").asText() + " " + point.get("speed")).isEqualTo("Temsebrug 64");
            assertThat(point.get("latitude").asDouble()).isBetween(51.1, 51.2);
            Eventually.passes(() -> assertThat(authority.requests()).hasSizeGreaterThan(2));
            assertThat(slack.lines()).isEmpty();

            authority.answerWith(request -> WebServer.Reply.of(200, later));
            Eventually.passes(
                    () -> assertThat(slack.lines()).hasSize(258).allMatch(line -> line.startsWith("Jam at ")));
            assertThat(slack.messages()).hasSizeLessThan(6);
            assertThat(slack.faults()).isEmpty();
            awaitSinks("traffic");
        }

        assertThat(duckDb("SELECT md5(data) FROM FILES ORDER BY position", "archive"))
                .containsExactly(md5(document), md5(later));
        assertThat(errors("traffic")).isEmpty();
    }

    private static String md5(String text) throws NoSuchAlgorithmException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(text.getBytes(StandardCharsets.UTF_8)));
    }
}
