package pumphouse.log;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The stored form of a {@link StreamInfo}. */
public final class StreamCodec {
    private StreamCodec() {}

    public static byte[] encode(StreamInfo stream) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream output = new DataOutputStream(bytes)) {
            output.writeLong(stream.id());
            output.writeUTF(stream.name());
            output.writeLong(stream.createdAt());
            output.writeLong(stream.retention().toMillis());
            output.writeInt(stream.shards().size());
            for (Shard shard : stream.shards()) {
                write(output, shard);
            }
            output.writeLong(stream.trimmedThrough());
            output.writeInt(stream.attributes().size());
            for (Map.Entry<String, String> attribute : stream.attributes().entrySet()) {
                output.writeUTF(attribute.getKey());
                output.writeUTF(attribute.getValue());
            }
        } catch (IOException tooLong) {
            throw new IllegalArgumentException("a stream's attribute is too long", tooLong);
        }
        return bytes.toByteArray();
    }

    public static StreamInfo decode(byte[] bytes) {
        try (DataInputStream input = new DataInputStream(new ByteArrayInputStream(bytes))) {
            long id = input.readLong();
            String name = input.readUTF();
            long createdAt = input.readLong();
            Duration retention = Duration.ofMillis(input.readLong());
            List<Shard> shards = new ArrayList<>();
            for (int count = input.readInt(); shards.size() < count; ) {
                shards.add(readShard(input, shards.size()));
            }
            long trimmedThrough = input.readLong();
            SortedMap<String, String> attributes = new TreeMap<>();
            for (int left = input.readInt(); left > 0; left--) {
                attributes.put(input.readUTF(), input.readUTF());
            }
            return new StreamInfo(id, name, createdAt, retention, shards, trimmedThrough, attributes);
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }

    private static void write(DataOutputStream output, Shard shard) throws IOException {
        output.writeUTF(shard.firstHashKey().toString());
        output.writeUTF(shard.lastHashKey().toString());
        output.writeByte(shard.parents().size());
        for (int parent : shard.parents()) {
            output.writeInt(parent);
        }
        write(output, shard.opened());
        Moment closed = shard.closed();
        output.writeBoolean(closed != null);
        if (closed != null) {
            write(output, closed);
        }
    }

    private static void write(DataOutputStream output, Moment moment) throws IOException {
        output.writeLong(moment.position());
        output.writeLong(moment.logTime());
    }

    private static Shard readShard(DataInputStream input, int number) throws IOException {
        BigInteger first = new BigInteger(input.readUTF());
        BigInteger last = new BigInteger(input.readUTF());
        List<Integer> parents = new ArrayList<>();
        for (int left = input.readByte(); left > 0; left--) {
            parents.add(input.readInt());
        }
        return new Shard(
                number, first, last, parents, readMoment(input), input.readBoolean() ? readMoment(input) : null);
    }

    private static Moment readMoment(DataInputStream input) throws IOException {
        return new Moment(input.readLong(), input.readLong());
    }
}
