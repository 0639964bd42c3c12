package pumphouse.sql.plan;

/**
 * The rows of a partition that a sliding function sees: the current one and some that came before it.
 *
 * @param preceding how far back, both ends included; unused where UNBOUNDED
 */
public record Frame(Unit unit, long preceding) {
    public static final Frame UNBOUNDED = new Frame(Unit.UNBOUNDED, 0);

    /** What {@code preceding} counts. */
    public enum Unit {
        ROWS,
        RANGE,
        UNBOUNDED
    }
}
