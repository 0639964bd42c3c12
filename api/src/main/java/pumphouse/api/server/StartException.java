package pumphouse.api.server;

/** The server cannot start. The message is ready to print. */
public final class StartException extends RuntimeException {
    StartException(String message) {
        super(message);
    }
}
