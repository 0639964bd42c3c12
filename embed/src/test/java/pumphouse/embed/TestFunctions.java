package pumphouse.embed;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import pumphouse.sql.FunctionLibrary;

/** Functions of every type, found as a user's would be. */
public final class TestFunctions implements FunctionLibrary {
    public static int half(int number) {
        if (number % 2 != 0) {
            throw new ArithmeticException(number + " is odd");
        }
        return number / 2;
    }

    public Double inverseOf(double number) {
        return number < 0 ? null : 1 / number;
    }

    public String describe(boolean flag, long number, String text, byte[] bytes, Instant time) {
        return flag + " " + number + " " + text + " " + Arrays.toString(bytes) + " " + time;
    }

    public Instant daysLater(Instant time, long days) {
        return time.plus(Duration.ofDays(days));
    }

    public boolean isBlank(String text) {
        return text.isBlank();
    }

    public long throwsError(boolean linkage) {
        throw linkage ? new NoClassDefFoundError("Absent") : new AssertionError("wrong");
    }

    public byte[] noBytes() {
        return new byte[0];
    }
}
