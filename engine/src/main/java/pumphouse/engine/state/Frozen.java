package pumphouse.engine.state;

/** A copy of an operator's state. It shares nothing that the operator changes, so any thread may write it, later. */
@FunctionalInterface
public interface Frozen {
    Frozen NOTHING = sink -> {};

    void write(StateSink sink);

    default Frozen and(Frozen next) {
        return sink -> {
            write(sink);
            next.write(sink);
        };
    }
}
