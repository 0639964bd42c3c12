package pumphouse.api.postgres;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.store.query.QueryException;

/** A parsed statement, and what its client has been told about it. */
final class Prepared {
    private static final String STATEMENT_FAULTS = "42";

    private final Statement statement;
    private final Command command;
    private final List<PgType> parameters;
    private boolean described;
    private @Nullable List<Attribute> promised;

    Prepared(Statement statement, Command command, List<PgType> declared) {
        this.statement = statement;
        this.command = command;
        parameters = new ArrayList<>(declared);
        parameters.addAll(
                Collections.nCopies(Math.max(0, statement.parameterCount() - declared.size()), PgType.UNKNOWN));
    }

    Statement statement() {
        return statement;
    }

    /** About how much memory it holds, in bytes. */
    int weight() {
        return 2 * statement.text().length() + 64 * statement.tokens().size() + 4 * parameters.size();
    }

    /** Settles the types that the client left open, and promises the columns. */
    Command.Description describe() {
        Command.Description description = infer();
        promised = description.columns();
        return new Command.Description(
                parameters.stream()
                        .map(type -> type.isUnknown() ? PgType.TEXT : type)
                        .toList(),
                description.columns());
    }

    /** Where the statement makes no sense without its values, open types stay open: running it will find any fault. */
    List<PgType> parameterTypes() {
        if (!described && parameters.contains(PgType.UNKNOWN)) {
            try {
                infer();
            } catch (QueryException failure) {
                if (!failure.sqlState().startsWith(STATEMENT_FAULTS)) {
                    throw failure;
                }
            }
        }
        return parameters;
    }

    Execution bind(List<@Nullable Object> values) {
        return command.bind(values.subList(0, statement.parameterCount()));
    }

    /** The columns by which the client will read the rows of its next runs, if it does not ask again. */
    @Nullable
    List<Attribute> promised() {
        return promised;
    }

    void promise(List<Attribute> columns) {
        promised = columns;
    }

    private Command.Description infer() {
        Command.Description description = command.describe();
        for (int index = 0; index < description.parameters().size(); index++) {
            if (parameters.get(index).isUnknown()) {
                parameters.set(index, description.parameters().get(index));
            }
        }
        described = true;
        return description;
    }
}
