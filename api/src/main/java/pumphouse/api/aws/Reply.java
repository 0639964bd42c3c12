package pumphouse.api.aws;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** What an action answers. */
public sealed interface Reply permits Members, Reply.Written, Reply.Encoded, Reply.Events {
    /** For an action with no output. */
    Reply NONE = new Encoded(new byte[0]);

    /** A body that is already in the request's encoding. */
    record Encoded(byte[] bytes) implements Reply {}

    /** A body that is written token by token. {@code writeObject} takes an {@link Instant}. */
    @FunctionalInterface
    non-sealed interface Written extends Reply {
        void writeTo(JsonGenerator output) throws IOException;
    }

    /** A response that stays open. */
    @FunctionalInterface
    non-sealed interface Events extends Reply {
        /** Called on the event loop, once the initial response has been sent. */
        void start(EventStream stream);
    }
}
