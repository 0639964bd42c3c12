package pumphouse.runtime.application;

import java.util.Collection;

/** What was asked for does not fit the application or the files: a name that is missing, unknown or ambiguous. */
public final class UsageException extends RuntimeException {
    private final String message;

    public UsageException(String message) {
        this.message = message;
    }

    /** Says that {@code name} is no {@code kind} of the application, and which ones there are. */
    public static UsageException unknown(String kind, String name, Collection<String> known) {
        String choice = known.isEmpty() ? "There is none." : "Use one of: " + String.join(", ", known) + ".";
        return new UsageException("There is no %s called %s. %s".formatted(kind, name, choice));
    }

    @Override
    public String getMessage() {
        return message;
    }
}
