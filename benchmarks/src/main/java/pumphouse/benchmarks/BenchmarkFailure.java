package pumphouse.benchmarks;

/** A contender failed or gave another answer, so there is no figure to report. */
public final class BenchmarkFailure extends RuntimeException {
    public BenchmarkFailure(String message) {
        super(message);
    }
}
