package pumphouse.formats.value;

/** A value can be read in two ways, and nothing in the input says which. Every row is in doubt, so reading stops. */
public final class AmbiguityException extends RuntimeException {
    private final String problem;

    AmbiguityException(String problem) {
        super(problem, null, false, false);
        this.problem = problem;
    }

    @Override
    public String getMessage() {
        return problem;
    }
}
