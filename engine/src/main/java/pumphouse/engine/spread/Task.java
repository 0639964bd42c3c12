package pumphouse.engine.spread;

/** A task that takes parcels. Confined to one thread. */
public interface Task {
    /** Only keeps the parcel, for {@link #advance}. */
    void receive(byte[] parcel);

    /** Does all that the parcels so far allow. How often this is called changes no result. */
    void advance();

    /** Copies the state, just after {@link #advance}. */
    TaskState freeze();
}
