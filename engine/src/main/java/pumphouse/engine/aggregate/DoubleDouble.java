package pumphouse.engine.aggregate;

import pumphouse.engine.state.Words;

/** A number of about 32 digits, held as a double and the error of that double. The JIT compiler allocates none. */
record DoubleDouble(double high, double low) {
    static DoubleDouble of(double value) {
        return new DoubleDouble(value, 0);
    }

    /** Reads the two words that {@link #store} wrote. */
    static DoubleDouble load(Words words, int slot, int word) {
        return new DoubleDouble(words.getDouble(slot, word), words.getDouble(slot, word + 1));
    }

    void store(Words words, int slot, int word) {
        words.setDouble(slot, word, high);
        words.setDouble(slot, word + 1, low);
    }

    DoubleDouble plus(DoubleDouble other) {
        double sum = high + other.high;
        double taken = sum - high;
        double error = (high - (sum - taken)) + (other.high - taken);
        return normalized(sum, error + low + other.low);
    }

    DoubleDouble minus(DoubleDouble other) {
        return plus(new DoubleDouble(-other.high, -other.low));
    }

    DoubleDouble times(DoubleDouble other) {
        double product = high * other.high;
        return normalized(product, Math.fma(high, other.high, -product) + high * other.low + low * other.high);
    }

    /** The quotient, rounded once. */
    double dividedBy(double divisor) {
        double quotient = high / divisor;
        return quotient + (Math.fma(-quotient, divisor, high) + low) / divisor;
    }

    private static DoubleDouble normalized(double large, double small) {
        double sum = large + small;
        return new DoubleDouble(sum, small - (sum - large));
    }
}
