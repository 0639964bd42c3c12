package pumphouse.log.kafka;

import java.util.Map;
import org.apache.kafka.clients.admin.FinalizedVersionRange;
import org.apache.kafka.clients.admin.SupportedVersionRange;
import pumphouse.log.LogException;

/**
 * Tells the brokers whose transactions are atomic from those that can tear one. No client can make up for either fault.
 *
 * <ul>
 *   <li>In the first version of the transaction protocol, a producer's transactions share an epoch. A commit or an abort
 *       that was delayed, and has been sent again, then ends the next transaction too.
 *   <li>Brokers 4.3.0 to 4.4.0 take a partition that has no leader for a deleted one, and write it no marker. Its records
 *       stay open, and share the outcome of their producer's next transaction: an aborted batch is then committed beside
 *       its repeat. No later release is known to be mended.
 * </ul>
 */
final class SafeBrokers {
    private static final int LEAST_TRANSACTION_VERSION = 2;

    /** A broker does not tell its release, but it tells the latest metadata that it can read. This is that of 4.2. */
    private static final int GREATEST_METADATA_VERSION = 29;

    private SafeBrokers() {}

    /** Throws unless the features are those of a safe broker. */
    static void check(
            int broker, Map<String, SupportedVersionRange> supported, Map<String, FinalizedVersionRange> inForce) {
        SupportedVersionRange metadata = supported.get("metadata.version");
        if (metadata != null && metadata.maxVersion() > GREATEST_METADATA_VERSION) {
            throw refusal(
                    broker,
                    "runs Kafka 4.3 or later, which can repeat or lose records when a partition is without a leader."
                            + " Use Kafka 4.2");
        }
        FinalizedVersionRange transactions = inForce.get("transaction.version");
        if (transactions == null || transactions.maxVersionLevel() < LEAST_TRANSACTION_VERSION) {
            throw refusal(
                    broker,
                    "has transactions that a delayed request can tear. Use Kafka 4.2, with the feature"
                            + " transaction.version at 2");
        }
    }

    private static LogException refusal(int broker, String why) {
        return new LogException(LogException.Reason.UNSUPPORTED, "Broker " + broker + " " + why);
    }
}
