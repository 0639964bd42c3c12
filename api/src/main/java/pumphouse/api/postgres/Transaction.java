package pumphouse.api.postgres;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction block. Queries only read, and each sees the latest commit, so a block holds nothing in the
 * store: it keeps portals open, and can undo SET.
 */
final class Transaction {
    private static final int MOST_SAVEPOINTS = 1000;

    private record Savepoint(@Nullable String name, Map<String, String> variables) {}

    private final Variables variables;
    private final Handles handles;

    /** The latest first. The last is the block's own start, which has no name. */
    private final Deque<Savepoint> savepoints = new ArrayDeque<>();

    /** For each setting under SET LOCAL, the value that comes back. */
    private final Map<String, String> covered = new HashMap<>();

    private boolean failed;

    Transaction(Variables variables, Handles handles) {
        this.variables = variables;
        this.handles = handles;
    }

    boolean isOpen() {
        return !savepoints.isEmpty();
    }

    /** As ReadyForQuery gives it. */
    char status() {
        return failed ? 'E' : isOpen() ? 'T' : 'I';
    }

    void begin() {
        if (!isOpen()) {
            savepoints.push(new Savepoint(null, variables.all()));
        }
    }

    void fail() {
        failed = isOpen();
    }

    /** After an error, a block takes only the statements that end it. */
    void admit(Statement statement) {
        if (failed
                && !statement.tokens().isEmpty()
                && Stream.of("commit", "end", "rollback", "abort").noneMatch(statement.at(0)::is)) {
            throw new PgException(
                    PgException.FAILED_TRANSACTION, "An earlier statement of this transaction failed. Send ROLLBACK");
        }
    }

    /** Returns the command tag. */
    String end(boolean commit) {
        boolean commits = commit && !failed;
        if (commits) {
            covered.forEach(variables::set);
        } else if (isOpen()) {
            variables.restore(savepoints.getLast().variables());
        }
        covered.clear();
        savepoints.clear();
        handles.closePortals();
        failed = false;
        return commits ? "COMMIT" : "ROLLBACK";
    }

    /** {@code value} is null for the default. Outside a block, a local setting has no effect. */
    void set(String name, @Nullable String value, boolean isLocal) {
        if (isLocal && !isOpen()) {
            return;
        }
        String key = name.toLowerCase(Locale.ROOT);
        String before = variables.all().getOrDefault(key, "");
        if (value == null) {
            variables.reset(key);
        } else {
            variables.set(key, value);
        }
        if (isLocal) {
            covered.putIfAbsent(key, before);
        } else {
            covered.remove(key);
        }
    }

    void save(String name) {
        requireOpen("SAVEPOINT");
        if (savepoints.size() > MOST_SAVEPOINTS) {
            throw new PgException(PgException.LIMIT, "A transaction may have " + MOST_SAVEPOINTS + " savepoints");
        }
        savepoints.push(new Savepoint(name, variables.all()));
    }

    void release(String name) {
        unwindTo(name);
        savepoints.pop();
    }

    void rollBackTo(String name) {
        variables.restore(unwindTo(name).variables());
        failed = false;
    }

    void requireOpen(String command) {
        if (!isOpen()) {
            throw new PgException(PgException.NO_TRANSACTION, command + " needs a transaction. Send BEGIN first");
        }
    }

    private Savepoint unwindTo(String name) {
        if (savepoints.stream().noneMatch(savepoint -> name.equals(savepoint.name()))) {
            throw new PgException(PgException.UNKNOWN_SAVEPOINT, "There is no savepoint called " + name);
        }
        while (!name.equals(savepoints.getFirst().name())) {
            savepoints.pop();
        }
        return savepoints.getFirst();
    }
}
