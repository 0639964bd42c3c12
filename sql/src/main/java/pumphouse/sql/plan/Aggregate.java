package pumphouse.sql.plan;

import pumphouse.rows.SqlType;

/**
 * One aggregate of a group or a frame. FILTER has been folded into the argument, which is NULL where it fails.
 *
 * @param argument a column of the input, or {@link #NO_ARGUMENT} for {@code COUNT(*)}
 * @param ignoreNulls for FIRST_VALUE and LAST_VALUE; the others always skip NULL
 * @param parameter the fraction of APPROX_PERCENTILE, or the half-life of EXP_AVG
 * @param type the result: BIGINT for COUNT and for SUM of integers; DOUBLE for variances, EXP_AVG and
 *     APPROX_PERCENTILE; otherwise the argument's. A DECIMAL sum may exceed its precision, up to the range of a word:
 *     assignment checks it
 */
public record Aggregate(
        Kind kind, int argument, boolean distinct, boolean ignoreNulls, double parameter, SqlType type) {
    public static final int NO_ARGUMENT = -1;

    /** DISTINCT applies to COUNT, SUM, AVG and the variances. */
    public enum Kind {
        COUNT,
        SUM,
        AVG,
        MIN,
        MAX,
        VAR_POP,
        VAR_SAMP,
        STDDEV_POP,
        STDDEV_SAMP,
        ANY,
        EVERY,
        FIRST_VALUE,
        LAST_VALUE,
        EXP_AVG,
        APPROX_PERCENTILE
    }
}
