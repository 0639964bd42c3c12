package pumphouse.sql.planner;

import org.jspecify.annotations.Nullable;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.text.Span;

/**
 * A name that a query can use, and what it stands for.
 *
 * @param qualifier the stream or alias that it belongs to, or empty
 * @param record the result of a log parser that it is a field of, or empty
 * @param value over the row of its relation
 * @param guess the field that it passes on, if the type of that is only a guess from a sample
 * @param span what to blame if its value does not fit
 */
record QueryColumn(
        String qualifier,
        String record,
        String name,
        Expression value,
        Reach reach,
        @Nullable RecordField guess,
        Span span) {
    static final String ROWTIME = "ROWTIME";

    /** How a query gets at a column. */
    enum Reach {
        /** By its name, and by {@code *}. */
        BY_STAR,
        BY_NAME,
        /** Only after its qualifier, since USING has merged it with another. */
        BY_QUALIFIER,
        /** Only after the name of its stream's window, and only if that names nothing else. */
        BY_WINDOW
    }

    static QueryColumn of(String name, Expression value, Span span) {
        return new QueryColumn("", "", name, value, Reach.BY_STAR, null, span);
    }

    boolean isRowtime() {
        return name.equals(ROWTIME) && record.isEmpty();
    }

    boolean discovered() {
        return guess != null;
    }

    /** What KDA's discovery called a field whose name is reserved, is no bare identifier, or is only a position. */
    String kdaName() {
        return name.matches("COL_\\d+") ? name.replace("_", "") : "COL_" + name.replaceAll("\\W", "");
    }

    QueryColumn named(String other) {
        return new QueryColumn(qualifier, record, other, value, reach, guess, span);
    }

    QueryColumn qualifiedBy(String other) {
        return new QueryColumn(other, record, name, value, reach, guess, span);
    }

    QueryColumn inRecord(String other) {
        return new QueryColumn(qualifier, other, name, value, reach, guess, span);
    }

    QueryColumn withValue(Expression other) {
        return new QueryColumn(qualifier, record, name, other, reach, guess, span);
    }

    QueryColumn reachable(Reach other) {
        return new QueryColumn(qualifier, record, name, value, other, guess, span);
    }

    QueryColumn asDiscovered(RecordField field) {
        return new QueryColumn(qualifier, record, name, value, reach, field, span);
    }

    /** This column as an item of a select list. */
    QueryColumn selectedAt(Span place) {
        return new QueryColumn("", record, name, value, Reach.BY_STAR, guess, place);
    }
}
