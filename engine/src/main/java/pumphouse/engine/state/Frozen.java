package pumphouse.engine.state;

/** A copy of an operator's state. It shares nothing that the operator changes, so any thread may write it, later. */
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
