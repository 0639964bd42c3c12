package pumphouse.api.postgres;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An interval's three parts, each with its own sign. */
record Interval(int months, int days, long micros) {
    private static final Pattern PRINTED = Pattern.compile("(?:([-+]?\\d+) years? ?)?(?:([-+]?\\d+) mon(?:th)?s? ?)?"
            + "(?:([-+]?\\d+) days? ?)?(?:([-+]?)(\\d+):(\\d\\d):([\\d.]+))?");

    /** Reads what either store prints. */
    static Interval parse(String text) {
        Matcher parts = PRINTED.matcher(text);
        if (!parts.matches()) {
            throw new PgException(
                    PgException.NOT_SUPPORTED, "The interval " + text + " cannot be sent. Cast it to text");
        }
        long micros = parts.group(5) == null
                ? 0
                : (Long.parseLong(parts.group(5)) * 60 + number(parts, 6)) * 60_000_000
                        + new BigDecimal(parts.group(7)).movePointRight(6).longValue();
        return new Interval(
                number(parts, 1) * 12 + number(parts, 2),
                number(parts, 3),
                "-".equals(parts.group(4)) ? -micros : micros);
    }

    private static int number(Matcher parts, int group) {
        return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
    }

    /** As PostgreSQL prints it, and as either store reads it. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        int[] counts = {months / 12, months % 12, days};
        String[] units = {" year", " mon", " day"};
        boolean afterNegative = false;
        for (int index = 0; index < counts.length; index++) {
            int count = counts[index];
            if (count != 0) {
                text.append(afterNegative && count > 0 ? "+" : "").append(count).append(units[index]);
                text.append(count == 1 ? " " : "s ");
                afterNegative = count < 0;
            }
        }
        if (micros != 0 || text.isEmpty()) {
            Times.appendClock(text.append(micros < 0 ? "-" : afterNegative ? "+" : ""), Math.abs(micros));
        }
        return text.toString().strip();
    }
}
