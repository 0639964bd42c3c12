package pumphouse.engine.spread;

/** A task that takes parcels. Confined to one thread. */
public interface Task {
    /** Only keeps the parcel, for {@link #advance}. */
    void receive(byte[] parcel);

    /** Does all that the parcels so far allow. How often this is called changes no result. */
    void advance();

    /** Does and sends all that must come before a snapshot. */
    default void prepareToFreeze() {
        advance();
    }

    /** Copies the state, just after {@link #prepareToFreeze}. */
    TaskState freeze();
}
