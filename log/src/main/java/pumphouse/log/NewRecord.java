package pumphouse.log;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A record to append.
 *
 * @param partitionKey at most 65,535 bytes of UTF-8
 * @param hashKey picks the shard; null for the MD5 of the partition key
 * @param rowtime the ROWTIME of the row that the record holds, or {@link #NO_ROWTIME}
 */
public record NewRecord(String partitionKey, @Nullable BigInteger hashKey, byte[] data, long rowtime) {
    public static final long NO_ROWTIME = Long.MIN_VALUE;

    public NewRecord(String partitionKey, byte[] data) {
        this(partitionKey, null, data, NO_ROWTIME);
    }
}
