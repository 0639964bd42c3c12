package pumphouse.api.server;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.Role;

/**
 * A credential.
 *
 * @param name its access key id, for SigV4
 * @param secret its secret access key, and its bearer token
 * @param streams for a write key, the only streams that it may write; empty for all
 * @param origins the web pages, besides the server's own, from which a browser may use it
 */
public record Key(String name, String secret, Role role, Set<String> streams, Set<String> origins) {
    public Key {
        streams = Set.copyOf(streams);
        origins = Set.copyOf(origins);
    }

    public Key(String name, String secret, Role role) {
        this(name, secret, role, Set.of(), Set.of());
    }

    /** {@code stream} is the one that is to be written, if any. */
    boolean allows(Role needed, @Nullable String stream) {
        return role == Role.ADMIN
                || (role == needed && (streams.isEmpty() || (stream != null && streams.contains(stream))));
    }

    /** Leaves out the secret. */
    @Override
    public String toString() {
        return name;
    }
}
