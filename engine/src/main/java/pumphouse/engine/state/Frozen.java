package pumphouse.engine.state;

/** An operator's state at one moment. Any thread may write it, later, while the operator goes on. */
@FunctionalInterface
public interface Frozen {
    Frozen NOTHING = sink -> {};

    void write(StateSink sink);

    /** Writes {@code values} to the shared state. */
    static Frozen ofShared(long... values) {
        return sink -> {
            for (long value : values) {
                sink.shared().writeLong(value);
            }
        };
    }

    default Frozen and(Frozen next) {
        return sink -> {
            write(sink);
            next.write(sink);
        };
    }
}
