package pumphouse.api.server;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.Access;
import pumphouse.api.aws.Role;

/** The keys of a server, found by name or by secret. */
record Keys(List<Key> all) implements Access {
    /** Takes a time that depends on the token's length alone, whichever key it resembles. */
    Optional<Key> withSecret(String token) {
        byte[] offered = token.getBytes(StandardCharsets.UTF_8);
        Key found = null;
        for (Key key : all) {
            if (MessageDigest.isEqual(offered, key.secret().getBytes(StandardCharsets.UTF_8))) {
                found = key;
            }
        }
        return Optional.ofNullable(found);
    }

    /** Those that a page of a foreign origin may use. */
    Keys usableFrom(String origin) {
        return new Keys(
                all.stream().filter(key -> key.origins().contains(origin)).toList());
    }

    @Override
    public boolean requiresKey() {
        return !all.isEmpty();
    }

    @Override
    public Optional<String> secretOf(String keyId) {
        return named(keyId).map(Key::secret);
    }

    @Override
    public boolean allows(String keyId, Role role, @Nullable String stream) {
        return named(keyId).filter(key -> key.allows(role, stream)).isPresent();
    }

    private Optional<Key> named(String name) {
        return all.stream().filter(key -> key.name().equals(name)).findFirst();
    }
}
