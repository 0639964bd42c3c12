package pumphouse.api.aws;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The server's keys, as the AWS protocols need them. Called on event loops, so it must not block. */
public interface Access {
    /** False if the server has no keys. Every request is then accepted, signed or not, and nothing else is asked. */
    boolean requiresKey();

    /** Empty if there is no such key. */
    Optional<String> secretOf(String keyId);

    /** {@code stream} is the one that the action writes to, or null if it writes to none. */
    boolean allows(String keyId, Role role, @Nullable String stream);
}
