package pumphouse.engine.spread;

/** A record that is no data, and tells how time passes. */
public record Signal(Kind kind, Cause cause) {
    /** Each does what the {@link pumphouse.engine.Dataflow} method of its name does. */
    public enum Kind {
        HEARTBEAT,
        OUTAGE,
        FINISH
    }
}
