package pumphouse.engine;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import pumphouse.engine.state.Frozen;
import pumphouse.engine.state.SavedState;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;
import pumphouse.engine.state.StateSink;

/**
 * The state of an application between two steps. Any thread may turn
 * it into bytes while the application goes on.
 *
 * <p>The bytes are a format version, the dataflow's clock, then for each {@link Part} its counts and its operators' state
 * by key group, and a CRC-32 of all that. They restore with any number of partitions.
 */
public final class Snapshot {
    static final int FORMAT_VERSION = 1;

    private final Clock clock;
    private final Map<Part, FrozenPart> parts;

    /** The dataflow's own state. */
    record Clock(boolean started, long logTime, long uptimeOrigin) {}

    /** A part's counts, and each of its operators' state. */
    public record FrozenPart(Counts counts, List<Frozen> operators) {}

    /** A part that has been read back. */
    public record SavedPart(Counts counts, List<SavedState> operators) {}

    /** A snapshot that has been read back. */
    record Saved(Clock clock, Map<Part, SavedPart> parts) {}

    Snapshot(Clock clock, Map<Part, FrozenPart> parts) {
        this.clock = clock;
        this.parts = parts;
    }

    public byte[] toBytes() {
        StateOutput output = new StateOutput();
        output.writeLong(FORMAT_VERSION);
        output.writeBoolean(clock.started);
        output.writeLong(clock.logTime);
        output.writeLong(clock.uptimeOrigin);
        parts.forEach((part, frozen) -> {
            output.writeValue(part.stream());
            output.writeValue(part.pump());
            Counts counts = frozen.counts;
            LongStream.of(counts.rowsIn(), counts.rowsOut(), counts.errors(), counts.late(), frozen.operators.size())
                    .forEach(output::writeLong);
            for (Frozen operator : frozen.operators) {
                StateSink sink = new StateSink();
                operator.write(sink);
                sink.writeTo(output);
            }
        });
        byte[] bytes = output.toBytes(Integer.BYTES);
        int length = bytes.length - Integer.BYTES;
        return ByteBuffer.wrap(bytes).putInt(length, checksum(bytes, length)).array();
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
            throw new IllegalArgumentException(
                    "the snapshot has format version " + version + ", which this program cannot read");
        }
        Clock clock = new Clock(input.readBoolean(), input.readLong(), input.readLong());
        Map<Part, SavedPart> parts = new LinkedHashMap<>();
        while (input.hasMore()) {
            Part part = new Part(String.valueOf(input.readValue()), String.valueOf(input.readValue()));
            Counts counts = new Counts(input.readLong(), input.readLong(), input.readLong(), input.readLong());
            List<SavedState> operators = new ArrayList<>();
            for (int left = input.readInt(); left > 0; left--) {
                operators.add(SavedState.read(input));
            }
            parts.put(part, new SavedPart(counts, operators));
        }
        return new Saved(clock, parts);
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
