package pumphouse.engine;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;
import pumphouse.engine.state.StateSink;

/**
 * The state of an application between two steps. It shares nothing that the application changes, so any thread may turn
 * it into bytes while the application goes on.
 *
 * <p>The bytes are a format version, the dataflow's own counters, each operator's state by key group, and a CRC-32 of
 * all that. They restore with any number of partitions.
 */
public final class Snapshot {
    static final int FORMAT_VERSION = 1;

    private final long[] counters;
    private final List<Frozen> operators;

    /** A snapshot that has been read back. */
    record Saved(long[] counters, List<SavedState> operators) {}

    Snapshot(long[] counters, List<Frozen> operators) {
        this.counters = counters;
        this.operators = operators;
    }

    public byte[] toBytes() {
        StateOutput output = new StateOutput();
        output.writeLong(FORMAT_VERSION);
        output.writeLong(counters.length);
        Arrays.stream(counters).forEach(output::writeLong);
        for (Frozen operator : operators) {
            StateSink sink = new StateSink();
            operator.write(sink);
            sink.writeTo(output);
        }
        byte[] body = output.toBytes();
        return ByteBuffer.allocate(body.length + Integer.BYTES).put(body).putInt(checksum(body, body.length)).array();
    }

    /** Throws {@link IllegalArgumentException} if the bytes are damaged or of another format version. */
    static Saved read(byte[] bytes) {
        int length = bytes.length - Integer.BYTES;
        if (length <= 0 || ByteBuffer.wrap(bytes).getInt(length) != checksum(bytes, length)) {
            throw new IllegalArgumentException("the snapshot is damaged");
        }
        StateInput input = new StateInput(bytes, 0, length);
        long version = input.readLong();
        if (version != FORMAT_VERSION) {
            throw new IllegalArgumentException("the snapshot has format version " + version + ", which this program cannot read");
        }
        long[] counters = new long[input.readInt()];
        Arrays.setAll(counters, index -> input.readLong());
        List<SavedState> operators = new ArrayList<>();
        while (input.hasMore()) {
            operators.add(SavedState.read(input));
        }
        return new Saved(counters, operators);
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
