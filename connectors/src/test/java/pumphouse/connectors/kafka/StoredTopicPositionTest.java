package pumphouse.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

class StoredTopicPositionTest {
    @Test
    void readsVersion1() throws IOException {
        byte[] stored = HexFormat.of()
                .parseHex("01" + "0000000000000005" + "0000000000000006" + "000000000000002a" + "00000003"
                        + "0000000000000000" + "ffffffff");

        assertThat(TopicPosition.parse(stored))
                .isEqualTo(new TopicPosition(
                        new Uuid(5, 6),
                        List.of(new OffsetAndMetadata(42, Optional.of(3), ""), new OffsetAndMetadata(0))));
    }
}
