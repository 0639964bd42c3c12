package pumphouse.engine.spread;

/** A record that is no data, and tells how time passes. Each does what a method of {@link pumphouse.engine.Dataflow} does. */
public enum Signal {
    HEARTBEAT,
    OUTAGE,
    FINISH,
    /** A connector's report that it has all its records. */
    CAUGHT_UP,
    /** A connector's report that it has not. */
    BEHIND
}
