package pumphouse.sql;

/**
 * Scalar functions that are written in Java. Each public method that an implementation declares is one, called by its name in
 * snake case: {@code kilometresPerHour} is {@code KILOMETRES_PER_HOUR}.
 *
 * <p>An implementation is found by {@link java.util.ServiceLoader}: it is public, has a public constructor with no parameters,
 * and is named in {@code META-INF/services/pumphouse.sql.FunctionLibrary}.
 *
 * <p>A method takes and returns {@code boolean}, {@code int}, {@code long}, {@code double}, their boxes, {@code String}, {@code
 * byte[]} or {@code Instant}. It is not called with a NULL, which gives NULL, and may return null. An exception sends the row
 * to {@code error_stream}. It must give the same result for the same arguments, since recovery computes rows again, and any
 * number of threads may call it at once.
 */
public interface FunctionLibrary {}
