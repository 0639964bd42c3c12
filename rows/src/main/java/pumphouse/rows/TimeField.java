package pumphouse.rows;

/** The fields of datetimes and intervals, from the largest to the smallest. */
public enum TimeField {
    YEAR(12),
    MONTH(1),
    DAY(86_400_000),
    HOUR(3_600_000),
    MINUTE(60_000),
    SECOND(1_000);

    private final long size;

    TimeField(long size) {
        this.size = size;
    }

    /** The length of one unit: in months for YEAR and MONTH, otherwise in milliseconds. */
    public long size() {
        return size;
    }

    public boolean countsMonths() {
        return this == YEAR || this == MONTH;
    }
}
