package pumphouse.api.rest;

import io.vertx.core.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.Role;

/**
 * One operation.
 *
 * @param path may hold parameters, such as {@code {name}}
 * @param role null if it needs no key
 * @param handler answers the call, or else fails
 */
public record Route(String method, String path, @Nullable Role role, Function<Call, Future<Void>> handler) {}
