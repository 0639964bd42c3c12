package pumphouse.api.aws;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The server's keys, as the AWS protocols need them. Called on event loops, so it must not block. */
public interface Access {
    /** False if the server has no keys. Requests are then accepted unsigned, or signed by anyone. */
    boolean requiresKey();

    /** Empty if there is no such key. */
    Optional<String> secretOf(String keyId);

    /** {@code stream} is the one that the action writes to, or null if it writes to none. */
    boolean allows(String keyId, Role role, @Nullable String stream);
}
