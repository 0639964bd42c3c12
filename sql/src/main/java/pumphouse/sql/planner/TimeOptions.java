package pumphouse.sql.planner;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.rows.TypeKind;
import pumphouse.sql.Lengths;
import pumphouse.sql.Names;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.TimeExpressions;
import pumphouse.sql.plan.Columns;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Source;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** Reads the options that give a source its event time: rowtime, rowtime_unit, lateness and idle. */
final class TimeOptions {
    private static final long DEFAULT_LENGTH = TimeField.MINUTE.size();
    private static final int IDLE_POLLS = 3;

    private TimeOptions() {}

    /** Null if there is no {@code rowtime} option. {@code values} are the source's columns, over its fields. */
    static Source.@Nullable EventTime eventTime(Options options, Schema schema, List<Expression> values) {
        Located rowtime = options.find("rowtime").orElse(null);
        Optional<Long> lateness = options.find("lateness").map(Lengths::millis);
        long idle = options.find("idle").map(Lengths::millis).orElseGet(() -> defaultIdle(options));
        if (rowtime == null) {
            for (String name : List.of("rowtime_unit", "lateness", "idle")) {
                Located orphan = options.find(name).orElse(null);
                if (orphan != null) {
                    throw invalid(
                            orphan, "Option " + name + " needs a rowtime", "Name the column that holds the time.");
                }
            }
            return null;
        }
        int column = Names.match(rowtime.value(), schema.names())
                .map(schema.names()::indexOf)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.UNKNOWN_COLUMN,
                        rowtime.span(),
                        "The source has no column " + Wording.excerpt(rowtime.span()) + " to take its rowtime from",
                        Wording.suggest(rowtime.value(), schema.names(), "columns")));
        if (values.get(column).contains(Expression.Rowtime.class::isInstance)) {
            throw invalid(
                    rowtime,
                    "The rowtime cannot come from a column that is computed from ROWTIME",
                    "Compute it from the record alone. SYS_LOG_PARSE takes its year from ROWTIME.");
        }
        Expression time = time(Columns.ref(schema, column), rowtime, options);
        return new Source.EventTime(time, lateness.orElse(DEFAULT_LENGTH), lateness.isPresent(), idle);
    }

    /** A source that polls is quiet between polls. One whose interval is a variable counts as polling by default. */
    private static long defaultIdle(Options options) {
        if (options.find("connector")
                .filter(name -> name.value().equalsIgnoreCase("http"))
                .isEmpty()) {
            return DEFAULT_LENGTH;
        }
        long poll = options.find("every")
                .flatMap(every -> Lengths.parse(every.value()))
                .or(() -> Lengths.parse(Source.DEFAULT_POLL))
                .orElseThrow();
        return Math.max(DEFAULT_LENGTH, IDLE_POLLS * poll);
    }

    private static Expression time(Expression column, Located rowtime, Options options) {
        TypeKind kind = column.type().kind();
        Optional<String> unit = options.choice("rowtime_unit", "s", "ms");
        String subject = "The rowtime " + Wording.excerpt(rowtime.span()) + " is " + column.type();
        if (unit.isPresent() && (kind.isNumber() || kind.isText())) {
            return TimeExpressions.fromEpoch(column, unit.get().equals("s") ? TimeField.SECOND.size() : 1);
        }
        if (kind.isNumber()) {
            throw invalid(
                    rowtime,
                    subject + ", and its unit is never guessed",
                    "Add rowtime_unit = 's' or 'ms', or give --rowtime-unit, for seconds or milliseconds since 1970.");
        }
        if (kind != TypeKind.TIMESTAMP && kind != TypeKind.DATE && !kind.isText()) {
            throw invalid(
                    rowtime, subject + ", which is no point in time", "Name a TIMESTAMP, or a number since 1970.");
        }
        if (unit.isPresent()) {
            throw invalid(rowtime, subject + ", which has no unit", "Remove rowtime_unit.");
        }
        return Casts.cast(column, SqlType.TIMESTAMP);
    }

    private static SqlException invalid(Located option, String message, String hint) {
        return new SqlException(ErrorCode.INVALID_OPTION, option.span(), message, hint);
    }
}
