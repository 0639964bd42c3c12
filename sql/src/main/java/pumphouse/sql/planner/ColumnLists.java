package pumphouse.sql.planner;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Budget;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Statement.ColumnDefinition;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** Checks the column lists of CREATE statements. */
final class ColumnLists {
    private ColumnLists() {}

    /** A column declared as ROWTIME stays in the schema, as a copy of the row's time for outputs to show. */
    static Schema streamSchema(Statement.CreateStream stream) {
        checkDistinct(stream.columns().stream().map(ColumnDefinition::name).toList());
        List<Field> fields = new ArrayList<>();
        for (ColumnDefinition column : stream.columns()) {
            Name name = column.name();
            if (column.formula() != null || column.path() != null) {
                throw new SqlException(
                        ErrorCode.MISPLACED,
                        name.span(),
                        "Column " + name + " of a stream cannot have "
                                + (column.path() == null ? "a formula" : "a PATH"),
                        "Pumps fill a stream. To decode records, use CREATE SOURCE.");
            }
            if (name.is(QueryColumn.ROWTIME) && !column.type().equals(SqlType.TIMESTAMP)) {
                throw new SqlException(
                        ErrorCode.INVALID_TYPE,
                        name.span(),
                        name + " is the time of a row, and cannot be " + column.type(),
                        "Make it a TIMESTAMP, or choose another name.");
            }
            fields.add(field(column));
        }
        return new Schema(fields);
    }

    /** The columns that are read from records, which leaves out the computed ones. */
    static List<RecordField> recordFields(List<ColumnDefinition> columns) {
        checkDistinct(columns.stream().map(ColumnDefinition::name).toList());
        List<RecordField> fields = new ArrayList<>();
        for (ColumnDefinition column : columns) {
            Name name = column.name();
            if (name.is(QueryColumn.ROWTIME)) {
                throw new SqlException(
                        ErrorCode.DUPLICATE_NAME,
                        name.span(),
                        "A column that is read or computed cannot be called " + name,
                        "Choose another name. To make it the time of the row, add WITH (rowtime = 'that name').");
            }
            if (column.formula() == null) {
                fields.add(new RecordField(
                        field(column), new Located(name.spelling(), name.span()), column.path(), false));
            }
        }
        return fields;
    }

    static void checkDistinct(List<Name> names) {
        Set<String> seen = new HashSet<>();
        for (Name name : names) {
            if (!seen.add(name.value())) {
                throw new SqlException(
                        ErrorCode.DUPLICATE_NAME, name.span(), name + " is listed twice", "Rename or remove one.");
            }
            Budget.checkWidth(seen.size(), name.span());
        }
    }

    private static Field field(ColumnDefinition column) {
        return new Field(column.name().value(), column.type(), column.nullable());
    }
}
