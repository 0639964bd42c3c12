package pumphouse.log;

import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;

/** Finds the open shard that a record belongs in. Confined to one thread. */
public final class Router {
    private final int[] numbers;
    private final BigInteger[] firstHashKeys;
    private final MessageDigest md5;

    public Router(StreamInfo stream) {
        List<Shard> open = stream.openShards();
        numbers = open.stream().mapToInt(Shard::number).toArray();
        firstHashKeys = open.stream().map(Shard::firstHashKey).toArray(BigInteger[]::new);
        try {
            md5 = MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException everyJavaHasIt) {
            throw new IllegalStateException(everyJavaHasIt);
        }
    }

    public int shardOf(NewRecord record, byte[] partitionKey) {
        if (numbers.length == 1) {
            return numbers[0];
        }
        BigInteger hashKey = record.hashKey() != null ? record.hashKey() : new BigInteger(1, md5.digest(partitionKey));
        int found = Arrays.binarySearch(firstHashKeys, hashKey);
        return numbers[found >= 0 ? found : -found - 2];
    }
}
