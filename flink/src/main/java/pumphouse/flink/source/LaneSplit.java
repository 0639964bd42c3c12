package pumphouse.flink.source;

import org.apache.flink.api.connector.source.SourceSplit;
import pumphouse.flink.job.LaneState;

/** A lane, as Flink saves it and deals it to readers. */
public record LaneSplit(LaneState state) implements SourceSplit {
    @Override
    public String splitId() {
        return state.lane();
    }
}
