package pumphouse.formats.survey;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import pumphouse.formats.InputException;
import pumphouse.rows.Field;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.text.Located;

/** The columns and options that the survey of a sample has found so far. */
public final class Findings {
    /** How much of an input a survey looks at. */
    public static final int SAMPLE_BYTES = 1 << 20;

    public static final int SAMPLE_ROWS = 10_000;

    private static final int MOST_COLUMNS = 4096;

    /** A column, which is direct if its name alone finds the value. */
    private record Found(String name, String path, boolean direct, List<SqlType> types) {}

    private final String inputName;
    private final List<Found> columns = new ArrayList<>();
    private Options options;

    public Findings(String inputName, Options given) {
        this.inputName = inputName;
        this.options = given;
    }

    public void option(String name, String value) {
        Optional<Located> stated = options.find(name);
        if (stated.isEmpty() || (name.equals("format") && !stated.get().value().equalsIgnoreCase(value))) {
            options = options.with(name, located(value));
        }
    }

    /** Adds a column that its name alone would find. The path serves if it has to be renamed. */
    public void column(String name, String path, TypeTally values) {
        add(new Found(name, path, !name.isEmpty(), values.types()));
    }

    /** Adds a column that only its path finds. It gives way to the others where names clash. */
    public void nestedColumn(String name, String path, TypeTally values) {
        add(new Found(name, path, false, values.types()));
    }

    /** Adds the one column of the format text. */
    public void line() {
        add(new Found("line", "line", true, List.of(SqlType.VARCHAR)));
    }

    public InputException failure(String problem) {
        return new InputException(inputName, problem);
    }

    public Options options() {
        return options;
    }

    /** The columns, named by {@code naming}. A name that is taken gains 0, 1 and so on. */
    public List<RecordField> fields(UnaryOperator<String> naming) {
        if (columns.isEmpty()) {
            throw failure("there is no record to discover columns from");
        }
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Predicate<Found> keepsName =
                column -> column.direct && naming.apply(column.name).equals(column.name);
        columns.stream().filter(keepsName).forEach(column -> taken.add(column.name));
        List<RecordField> fields = new ArrayList<>();
        for (Found column : columns) {
            String name = column.name;
            Located path = null;
            if (!keepsName.test(column)) {
                String stem = naming.apply(name);
                stem = stem.isEmpty() || stem.equals("COL_") ? "COL_" + fields.size() : stem;
                name = stem;
                for (int suffix = 0; !taken.add(name); suffix++) {
                    name = stem + suffix;
                }
                path = column.path.isEmpty() ? null : located(column.path);
            }
            List<SqlType> others = column.types.subList(1, column.types.size());
            fields.add(new RecordField(new Field(name, column.types.get(0)), located(name), path, true, others));
        }
        return fields;
    }

    private void add(Found column) {
        if (columns.size() == MOST_COLUMNS) {
            throw failure("the sample has more than " + MOST_COLUMNS + " columns; declare those that you need");
        }
        columns.add(column);
    }

    private Located located(String value) {
        return new Located(value, options.owner());
    }
}
