package pumphouse.sql.redshift;

import pumphouse.sql.text.SqlText;

/** The query of a materialized view, with how its names fold. */
public record ViewQuery(SqlText text, int start, Folding folding) {
    /** The query alone. */
    public String sql() {
        return text.content().substring(start);
    }
}
