package pumphouse.api.rest;

import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.Role;

/**
 * Who is asking.
 *
 * @param needsKey whether the server has keys
 * @param key the name of the one that was sent, if it is known
 * @param role null if the caller may do nothing
 */
public record Caller(
        boolean needsKey, @Nullable String key, @Nullable Role role) {
    /** Its key in the routing context of a route that needs no role. */
    public static final String ATTRIBUTE = "caller";
}
