package pumphouse.store;

/** The store cannot be reached, or cannot do what was asked. The message is ready to print. */
public final class StoreException extends RuntimeException {
    public StoreException(String message) {
        super(message);
    }

    StoreException(Exception cause) {
        super(
                "The store failed: "
                        + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""),
                cause);
    }
}
