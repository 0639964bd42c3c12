package pumphouse.sql.planner;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

/**
 * The statements that are in force once OR REPLACE has had its effect. Pumps, sinks and functions each have names of
 * their own; everything that a query can read shares one space.
 */
final class Declarations {
    /** Functions with one name differ by their parameters. */
    private record Key(String space, String name, List<SqlType> parameters) {}

    private static final String READABLE = "stream, table or view";

    private final Map<Key, Statement> inForce = new LinkedHashMap<>();
    private final Map<String, Statement> readable = new LinkedHashMap<>();
    private final IdentityHashMap<Statement, Integer> positions = new IdentityHashMap<>();
    private final Map<String, Integer> firstPositions = new HashMap<>();

    Declarations(List<Statement> statements, Consumer<Diagnostic> warnings) {
        for (Statement statement : statements) {
            Key key = key(statement);
            Statement earlier = inForce.remove(key);
            if (earlier != null) {
                replace(earlier, statement, key.space(), warnings);
            }
            inForce.put(key, statement);
            positions.put(statement, positions.size());
            if (key.space().equals(READABLE)) {
                checkNotErrorStream(statement.name());
                readable.put(key.name(), statement);
                firstPositions.putIfAbsent(key.name(), position(statement));
            }
        }
    }

    /** In the order of the text. */
    List<Statement> inForce() {
        return List.copyOf(inForce.values());
    }

    /** Streams, alerts, sources, reference tables and views, by name. */
    Map<String, Statement> readable() {
        return readable;
    }

    /** Refuses {@code definition} if it replaces one that {@code user}, which stands between them, was written for. */
    void checkNotRedefinedAfter(Statement user, Statement definition) {
        int first = firstPositions.getOrDefault(definition.name().value(), Integer.MAX_VALUE);
        if (user instanceof Statement.CreatePump && first < position(user) && position(user) < position(definition)) {
            throw new SqlException(
                    ErrorCode.DUPLICATE_NAME,
                    definition.name().span(),
                    definition.name() + " cannot be redefined, since pump " + user.name() + " already uses it",
                    "Give it another name, or keep just one definition.");
        }
    }

    private int position(Statement statement) {
        return requireNonNull(positions.get(statement));
    }

    private static Key key(Statement statement) {
        String name = statement.name().value();
        if (statement instanceof Statement.CreateFunction function) {
            return new Key(
                    "function with these parameters",
                    name,
                    function.parameters().stream()
                            .map(Statement.Parameter::type)
                            .toList());
        }
        if (statement instanceof Statement.CreatePump) {
            return new Key("pump", name, List.of());
        }
        return new Key(statement instanceof Statement.CreateSink ? "sink" : READABLE, name, List.of());
    }

    private static void replace(Statement earlier, Statement later, String space, Consumer<Diagnostic> warnings) {
        if (later instanceof Statement.Result || earlier instanceof Statement.Result) {
            throw new SqlException(
                    ErrorCode.DUPLICATE_NAME,
                    (later instanceof Statement.Result ? later : earlier).name().span(),
                    "A query that stands alone makes the stream " + Plan.DESTINATION + ", and there is one already",
                    "Put it inside a pump: CREATE PUMP name AS INSERT INTO stream SELECT STREAM ...");
        }
        Name name = later.name();
        if (!later.replaces() || earlier.getClass() != later.getClass()) {
            throw new SqlException(
                    ErrorCode.DUPLICATE_NAME,
                    name.span(),
                    "There is already a " + space + " called " + name + ", at "
                            + earlier.name().span(),
                    later.replaces()
                            ? "OR REPLACE replaces only one of the same kind. Choose another name."
                            : "Choose another name, or write CREATE OR REPLACE.");
        }
        if (later instanceof Statement.CreatePump) {
            warnings.accept(new Diagnostic(
                    ErrorCode.NO_EFFECT,
                    earlier.name().span(),
                    "Pump " + name + " never runs, since a later pump of that name replaces it",
                    "If both should run, give each a name of its own."));
        }
    }

    private static void checkNotErrorStream(Name name) {
        if (name.is(Plan.ERROR_STREAM)) {
            throw new SqlException(
                    ErrorCode.DUPLICATE_NAME,
                    name.span(),
                    "Every application already has a stream called " + name,
                    "Choose another name.");
        }
    }
}
