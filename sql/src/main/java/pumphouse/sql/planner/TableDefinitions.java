package pumphouse.sql.planner;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.TypeKind;
import pumphouse.sql.Lengths;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Table;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/** Makes the description of a table or a view from its statement: names, key and options. */
final class TableDefinitions {
    private static final List<String> OPTIONS = List.of("retention", "geohash", "time");

    /** PostgreSQL cuts a longer name without a word. The store adds to it for its own tables. */
    private static final int LONGEST_NAME_BYTES = 63;

    private TableDefinitions() {}

    /** The columns that pumps fill. Those of the key cannot be NULL. */
    static Schema feedSchema(Statement.CreateTable table) {
        Schema declared = ColumnLists.streamSchema(table.asStream());
        List<Integer> key = key(table, declared);
        return new Schema(IntStream.range(0, declared.size())
                .mapToObj(index -> new Field(
                        declared.field(index).name(),
                        declared.type(index),
                        declared.field(index).nullable() && !key.contains(index)))
                .toList());
    }

    static Table of(Statement.CreateTable table) {
        Schema feed = feedSchema(table);
        List<Integer> key = key(table, feed);
        List<Span> places =
                table.columns().stream().map(column -> column.name().span()).toList();
        return of(
                table.name(),
                false,
                feed,
                places,
                key.isEmpty() ? new Table.Append() : new Table.Upsert(key),
                table.options());
    }

    /** {@code places} has what to blame for each of {@code columns}. */
    static Table of(Name name, boolean isView, Schema columns, List<Span> places, Table.Shape shape, Options options) {
        options.values().forEach((option, value) -> {
            if (!OPTIONS.contains(option)) {
                throw new SqlException(
                        ErrorCode.INVALID_OPTION,
                        value.span(),
                        "A table has no option " + option,
                        Wording.suggest(option, OPTIONS, "options"));
            }
        });
        List<Field> fields = new ArrayList<>();
        List<Name> names = new ArrayList<>();
        for (int index = 0; index < columns.size(); index++) {
            Field field = columns.field(index);
            String stored = storedName(field.name(), places.get(index));
            fields.add(new Field(stored, field.type(), field.nullable()));
            names.add(new Name(stored, stored, places.get(index)));
        }
        ColumnLists.checkDistinct(names);
        Schema schema = new Schema(fields);
        int geohash = axis(options, "geohash", schema, TypeKind::isText, "text");
        int time = axis(options, "time", schema, kind -> kind == TypeKind.TIMESTAMP, "a TIMESTAMP");
        long retention = options.find("retention").map(Lengths::millis).orElse(0L);
        Table.Axes axes = geohash < 0 && time < 0 ? null : new Table.Axes(geohash, time);
        return new Table(
                storedName(name.value(), name.span()),
                isView,
                schema,
                name.value(),
                shape,
                retention,
                axes,
                name.span());
    }

    private static String storedName(String name, Span place) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (lower.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME_BYTES) {
            throw new SqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    place,
                    "A name in a table or a view may have at most " + LONGEST_NAME_BYTES + " bytes",
                    "Give it a shorter one.");
        }
        return lower;
    }

    private static List<Integer> key(Statement.CreateTable table, Schema columns) {
        ColumnLists.checkDistinct(table.key());
        return table.key().stream()
                .map(name -> find(name.value(), name.span(), columns))
                .toList();
    }

    private static int axis(Options options, String option, Schema schema, Predicate<TypeKind> fits, String wanted) {
        Located name = options.find(option).orElse(null);
        if (name == null) {
            return -1;
        }
        int column = find(name.value(), name.span(), schema);
        if (!fits.test(schema.type(column).kind())) {
            throw new SqlException(
                    ErrorCode.TYPE_MISMATCH,
                    name.span(),
                    "The " + option + " column must be " + wanted + ", and is " + schema.type(column),
                    "Name another column.");
        }
        return column;
    }

    private static int find(String name, Span place, Schema columns) {
        return Names.match(name, columns.names())
                .map(columns.names()::indexOf)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.UNKNOWN_COLUMN,
                        place,
                        "There is no column " + Wording.excerpt(place),
                        Wording.suggest(name, columns.names(), "columns")));
    }
}
