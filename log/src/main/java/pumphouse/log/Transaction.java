package pumphouse.log;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records and values that the log takes all together or not at all. Filled by one thread, and not after its commit. */
public final class Transaction {
    private final List<Append> appends = new ArrayList<>();
    private final Map<String, Optional<byte[]>> expected = new LinkedHashMap<>();
    private final Map<String, Optional<byte[]>> values = new LinkedHashMap<>();
    private final Map<String, Function<Receipt, byte[]>> receipts = new LinkedHashMap<>();
    private long bytes;

    /** Records for one stream. */
    public record Append(StreamInfo stream, List<NewRecord> records) {}

    /** Records get their positions in the order of the calls and of their lists. */
    public Transaction append(StreamInfo stream, List<NewRecord> records) {
        appends.add(new Append(stream, records));
        for (NewRecord record : records) {
            bytes += record.data().length + record.partitionKey().length() + 64;
        }
        return this;
    }

    /** Makes the commit fail with CONFLICT unless {@code key} then has this value, or with null, none. */
    public Transaction expect(String key, byte @Nullable [] value) {
        expected.put(key, Optional.ofNullable(value));
        return this;
    }

    public Transaction put(String key, byte[] value) {
        values.put(key, Optional.of(value));
        bytes += value.length;
        return this;
    }

    /** Sets a value that tells where this transaction's records went. {@code encoding} must be brief, and not throw. */
    public Transaction putReceipt(String key, Function<Receipt, byte[]> encoding) {
        receipts.put(key, encoding);
        return this;
    }

    public Transaction delete(String key) {
        values.put(key, Optional.empty());
        return this;
    }

    /** About how much memory it holds. */
    public long bytes() {
        return bytes;
    }

    /** Those that it expects or changes. */
    public Set<String> keys() {
        return Stream.of(expected, values, receipts)
                .flatMap(map -> map.keySet().stream())
                .collect(Collectors.toSet());
    }

    public List<Append> appends() {
        return appends;
    }

    public Map<String, Optional<byte[]>> expected() {
        return expected;
    }

    /** What it sets, once its records have gone there. An empty value is deleted. */
    public Map<String, Optional<byte[]>> values(Receipt receipt) {
        receipts.forEach((key, encoding) -> values.put(key, Optional.of(encoding.apply(receipt))));
        return values;
    }
}
