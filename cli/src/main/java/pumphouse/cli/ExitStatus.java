package pumphouse.cli;

/** What the process tells its caller. */
final class ExitStatus {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int WRONG_USAGE = 2;
    static final int DONE_WITH_ERROR_ROWS = 3;

    private ExitStatus() {}
}
