package pumphouse.log.kafka;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.apache.kafka.clients.admin.FinalizedVersionRange;
import org.apache.kafka.clients.admin.SupportedVersionRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every other test of this package shows that a broker of 4.2 is taken. */
class SafeBrokersTest {
    /** The metadata versions are those of 4.3, 4.4 and 4.2. Kafka leaves out a feature that is at 0. */
    @ParameterizedTest
    @CsvSource({"30, 2, Kafka 4.3 or later", "33, 2, Kafka 4.3 or later", "29, 1, version at 2", "29, 0, version at 2"})
    void aBrokerThatCanTearATransactionIsRefused(short metadata, short transactions, String why) {
        assertThatThrownBy(() -> SafeBrokers.check(
                        7,
                        Map.of("metadata.version", new SupportedVersionRange((short) 7, metadata)),
                        transactions == 0
                                ? Map.of()
                                : Map.of("transaction.version", new FinalizedVersionRange(transactions, transactions))))
                .hasMessageStartingWith("Broker 7 ")
                .hasMessageContaining(why);
    }
}
