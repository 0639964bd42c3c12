package pumphouse.engine;

/**
 * A piece of an application whose state is saved, counted and redeployed as one.
 *
 * @param pump a pump that writes {@code stream}; or empty for the source of that name, or for the merge of its pumps
 */
public record Part(String stream, String pump) {
    public static Part of(String stream) {
        return new Part(stream, "");
    }

    /** What its author calls it. */
    public String name() {
        return isPump() ? pump : stream;
    }

    public boolean isPump() {
        return !pump.isEmpty();
    }
}
