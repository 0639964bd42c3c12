package pumphouse.benchmarks;

/** A contender failed or gave another answer, so there is no figure to report. */
final class BenchmarkFailure extends RuntimeException {
    BenchmarkFailure(String message) {
        super(message);
    }
}
