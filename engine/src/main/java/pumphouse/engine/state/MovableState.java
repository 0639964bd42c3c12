package pumphouse.engine.state;

/** State whose slots can be moved, as the elements of {@link Rings} must. */
public interface MovableState extends SlotState {
    /** Puts the content of {@code from} in the empty slot {@code to}, and empties {@code from}. */
    void move(int from, int to);
}
