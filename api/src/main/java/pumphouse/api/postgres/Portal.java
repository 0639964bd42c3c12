package pumphouse.api.postgres;

import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters, whose rows are sent as they are asked for. */
record Portal(Prepared prepared, Execution execution, Formats formats) {
    void describe(Wire wire) {
        List<Attribute> columns = execution.columns();
        prepared.promise(columns);
        formats.describe(columns, wire);
    }

    /** Sends up to {@code mostRows} rows, or all for 0, and then says whether more may follow. */
    void execute(int mostRows, Wire wire, ZoneId zone, Cancellation cancellation) {
        if (prepared.statement().tokens().isEmpty()) {
            wire.begin('I').end();
            return;
        }
        List<Attribute> actual = execution.columns();
        List<Attribute> promised = Objects.requireNonNullElse(prepared.promised(), actual);
        if (!plainNames(promised).equals(plainNames(actual))) {
            // At this SQLSTATE, pgJDBC prepares the statement again by itself.
            throw new PgException(
                    PgException.UNKNOWN_STATEMENT, "The statement's columns have changed. Prepare it again");
        }
        formats.checkFits(actual.size());
        for (long count = 0; mostRows <= 0 || count < mostRows; count++) {
            cancellation.check();
            @Nullable Object[] row = execution.next();
            if (row == null) {
                wire.begin('C').string(execution.tag(count)).end();
                return;
            }
            wire.begin('D').count(row.length);
            for (int index = 0; index < row.length; index++) {
                Object value = row[index];
                if (value == null) {
                    wire.integer(-1);
                } else {
                    byte[] bytes = encode(
                            value, actual.get(index).type(), promised.get(index).type(), formats.isBinary(index), zone);
                    wire.integer(bytes.length).bytes(bytes);
                }
            }
            wire.end();
        }
        wire.begin('s').end();
    }

    /** Blank where DuckDB has made up a name from an expression, which need not be the same in each run. */
    private static List<String> plainNames(List<Attribute> columns) {
        return columns.stream()
                .map(Attribute::name)
                .map(name -> name.chars().allMatch(letter -> letter == '_' || Character.isLetterOrDigit(letter))
                                && !name.equals("NULL")
                        ? name
                        : "")
                .toList();
    }

    /** DuckDB types a result by the values of the parameters, so one run's types may differ from those promised. */
    private static byte[] encode(Object value, PgType actual, PgType promised, boolean binary, ZoneId zone) {
        Object fitted = actual.equals(promised)
                ? value
                : TextValues.read(promised, TextValues.write(actual, value, zone), zone);
        return binary
                ? BinaryValues.write(promised, fitted)
                : TextValues.write(promised, fitted, zone).getBytes(StandardCharsets.UTF_8);
    }
}
