package pumphouse.log.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pumphouse.log.Moment;
import pumphouse.log.StreamCodec;
import pumphouse.log.StreamInfo;

/** A catalog of version 1 must go on being found and read. */
class StoredCatalogTest {
    @Test
    void topicsAndKeysKeepTheirNames() {
        KafkaSettings settings = KafkaSettings.at("127.0.0.1:1", "shop");

        assertThat(settings.topicOf(Catalog.STREAM)).isEqualTo("shop-catalog-1-9f894cb3");
        assertThat(settings.topicOf("orders")).isEqualTo("shop.orders");
        assertThat(Catalog.keyOf("orders")).isEqualTo("#stream/orders");
    }

    /** A change names the description that it replaces by writing it again, so that must give the same bytes. */
    @Test
    void aStreamKeepsItsDescription() {
        byte[] stored = HexFormat.of()
                .parseHex("000000000000004d00066f7264657273"
                        + "00000000000003e80000000005265c0000000001000130"
                        + "0027333430323832333636393230393338343633343633333734363037343331373638323131343535"
                        + "00000000000000000000000000000003e800"
                        + "0000000000000000000000010003746167000178");
        StreamInfo stream = StreamInfo.create(77, "orders", 1, new Moment(0, 1000))
                .withRetention(Duration.ofDays(1))
                .withAttributes(Map.of("tag", "x"));

        assertThat(StreamCodec.decode(stored)).isEqualTo(stream);
        assertThat(StreamCodec.encode(stream)).isEqualTo(stored);
    }
}
