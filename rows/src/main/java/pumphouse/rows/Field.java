package pumphouse.rows;

/** A named, typed column of a {@link Schema}. */
public record Field(String name, SqlType type, boolean nullable) {
    public Field(String name, SqlType type) {
        this(name, type, true);
    }
}
