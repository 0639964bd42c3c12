package pumphouse.api.postgres;

import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.store.query.QueryResult;
import pumphouse.store.query.QuerySession;
import pumphouse.store.query.ResultColumn;

/**
 * A query of the store or of the catalog.
 *
 * @param sql gives the text to run, each time that it is needed
 */
record Query(Statement statement, Supplier<String> sql, QuerySession session) implements Command {
    private static final int MOST_COLUMNS = 1664;
    private static final Pattern CALL = Pattern.compile("(?:\\w+\\.)?\"?(\\w+?)(?:_star)?\"?\\(.*", Pattern.DOTALL);

    @Override
    public Description describe() {
        var description = session.describe(sql.get());
        return new Description(
                description.parameters().stream()
                        .map(parameter -> PgType.of(parameter.type(), parameter.isArray()))
                        .toList(),
                attributes(description.columns()));
    }

    @Override
    public Execution bind(List<@Nullable Object> parameters) {
        return new Execution() {
            private @Nullable QueryResult result;

            @Override
            public List<Attribute> columns() {
                return attributes(started().columns());
            }

            @Override
            public @Nullable Object @Nullable [] next() {
                return started().next();
            }

            @Override
            public void close() {
                if (result != null) {
                    result.close();
                }
            }

            private QueryResult started() {
                if (result == null) {
                    result = session.run(sql.get(), parameters);
                }
                return result;
            }
        };
    }

    private List<Attribute> attributes(List<ResultColumn> columns) {
        if (columns.size() > MOST_COLUMNS) {
            throw new PgException(PgException.LIMIT, "A result may have " + MOST_COLUMNS + " columns");
        }
        return columns.stream()
                .map(column -> Attribute.of(nameOf(column), column))
                .toList();
    }

    /** DuckDB names a column by its whole call, where PostgreSQL's clients expect the function's name. */
    private String nameOf(ResultColumn column) {
        Matcher call = CALL.matcher(column.name());
        boolean isMadeUp = call.matches()
                && !call.group(1).equals("CAST")
                && !statement.tokens().contains(new Token(Token.Kind.QUOTED, column.name()));
        return isMadeUp ? call.group(1) : column.name();
    }
}
