package pumphouse.flink.job;

import java.io.Serializable;
import java.util.stream.LongStream;
import pumphouse.engine.state.StateInput;
import pumphouse.engine.state.StateOutput;

/**
 * Where to resume reading one lane.
 *
 * @param lane its {@link Job.Lane#identity}
 * @param offset the next to read
 * @param logTime of the record before it
 * @param counted the records below this offset have been counted, and may be read a second time
 * @param memory what {@link ReaderTask#save} gave
 */
public record LaneState(String lane, long offset, long logTime, long counted, byte[] memory) implements Serializable {
    public static LaneState atStartOf(Job.Lane lane) {
        return new LaneState(lane.identity(), lane.input().startOffsets().get(lane.partition()), 0, 0, new byte[0]);
    }

    public static LaneState read(StateInput input) {
        return new LaneState(
                String.valueOf(input.readValue()),
                input.readLong(),
                input.readLong(),
                input.readLong(),
                input.readBytes());
    }

    public void write(StateOutput output) {
        output.writeValue(lane);
        LongStream.of(offset, logTime, counted).forEach(output::writeLong);
        output.writeBytes(memory);
    }
}
