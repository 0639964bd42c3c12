package pumphouse.sql.expression;

/** What a {@link Expression.Call} computes. */
public enum Operation {
    CAST
}
