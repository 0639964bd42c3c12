package pumphouse.formats.output;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Base64;
import java.util.stream.LongStream;
import pumphouse.rows.Column;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.rows.WordColumn;

/** Spells values that are not NULL, without quotes or escapes. */
public final class ValuePrinter {
    private static final long DAY = 86_400_000;
    private static final long EIGHT_PLACES = 100_000_000;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    private ValuePrinter() {}

    public static void print(SqlType type, Column column, int row, OutputBuffer out) {
        if (column instanceof WordColumn words) {
            printWord(type, words.values()[row], out);
        } else if (column.get(row) instanceof byte[] binary) {
            out.add(Base64.getEncoder().encode(binary));
        } else if (column.get(row) instanceof GeoPoint point) {
            printDouble(point.latitude(), out);
            out.add(',');
            printDouble(point.longitude(), out);
        } else {
            out.add(String.valueOf(column.get(row)));
        }
    }

    static void printWord(SqlType type, long word, OutputBuffer out) {
        switch (type.kind()) {
            case BOOLEAN -> out.add(word != 0 ? "true" : "false");
            case DECIMAL -> printDecimal(word, type.scale(), out);
            case REAL -> printShortest(NumberOutput.toString((float) Double.longBitsToDouble(word), true), out);
            case DOUBLE -> printDouble(Double.longBitsToDouble(word), out);
            case DATE -> printDate(word, out);
            case TIME -> printTime(word, out);
            case TIMESTAMP -> {
                printDate(word, out);
                out.add(' ');
                printTime(word, out);
            }
            case DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL -> printInterval(type.kind(), word, out);
            default -> out.addInteger(word);
        }
    }

    /** The fewest digits that read back as the same value, which {@code Double.toString} lacks before Java 19. */
    static void printDouble(double value, OutputBuffer out) {
        double size = Math.abs(value);
        long scaled = (long) (size * EIGHT_PLACES + 0.5);

        // No two decimals of up to 15 digits have the same double, so one that reads back rightly has no shorter rival.
        if (size >= 1e-6 && size < 1e7 && (double) scaled / EIGHT_PLACES == size) {
            if (value < 0) {
                out.add('-');
            }
            out.addInteger(scaled / EIGHT_PLACES);
            out.addFraction((int) (scaled % EIGHT_PLACES));
        } else {
            printShortest(NumberOutput.toString(value, true), out);
        }
    }

    /** Java turns to an exponent at ten million, which is an ordinary sum; here that waits until 1e21. */
    private static void printShortest(String digits, OutputBuffer out) {
        int mark = digits.indexOf('E');
        int exponent = mark < 0 ? 0 : Integer.parseInt(digits, mark + 1, digits.length(), 10);
        if (mark < 0 || exponent < -7 || exponent > 20) {
            out.add(digits);
        } else {
            BigDecimal plain = new BigDecimal(digits).stripTrailingZeros();
            out.add(plain.setScale(Math.max(1, plain.scale())).toPlainString());
        }
    }

    private static void printDecimal(long digits, int scale, OutputBuffer out) {
        if (scale == 0) {
            out.addInteger(digits);
        } else if (scale >= POWERS_OF_TEN.length) {
            out.add(BigDecimal.valueOf(digits, scale).toPlainString());
        } else {
            if (digits < 0) {
                out.add('-');
            }
            out.addInteger(Math.abs(digits / POWERS_OF_TEN[scale]));
            out.add('.');
            out.addDigits(Math.abs(digits % POWERS_OF_TEN[scale]), scale);
        }
    }

    private static void printDate(long millis, OutputBuffer out) {
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(millis, DAY));
        if (date.getYear() < 0 || date.getYear() > 9999) {
            out.add(date.toString());
            return;
        }
        out.addDigits(date.getYear() / 100, 2);
        out.addThreePairs(date.getYear() % 100, date.getMonthValue(), date.getDayOfMonth(), '-');
    }

    private static void printTime(long millis, OutputBuffer out) {
        int ofDay = (int) Math.floorMod(millis, DAY);
        out.addThreePairs(ofDay / 3_600_000, ofDay / 60_000 % 60, ofDay / 1000 % 60, ':');
        out.add('.');
        out.addDigits(ofDay % 1000, 3);
    }

    /** As the literal of a YEAR TO MONTH or a DAY TO SECOND interval, whatever fields the type names. */
    private static void printInterval(TypeKind kind, long length, OutputBuffer out) {
        if (length < 0) {
            out.add('-');
        }
        if (kind == TypeKind.YEAR_MONTH_INTERVAL) {
            out.addInteger(Math.abs(length / 12));
            out.add('-');
            out.addDigits(Math.abs(length % 12), 2);
        } else {
            out.addInteger(Math.abs(length / DAY));
            out.add(' ');
            printTime(Math.abs(length % DAY), out);
        }
    }
}
