package pumphouse.api.aws;

/** The limits of a length or a value, both included. */
record Bounds(long least, long greatest) {
    /** {@code measure} is "length" or "value". */
    void check(String measure, long actual, Object value, Violations violations) {
        if (actual < least) {
            violations.add(value, atLeast(measure));
        } else if (actual > greatest) {
            violations.add(value, atMost(measure));
        }
    }

    String atLeast(String measure) {
        return "Member must have " + measure + " greater than or equal to " + least;
    }

    String atMost(String measure) {
        return "Member must have " + measure + " less than or equal to " + greatest;
    }
}
