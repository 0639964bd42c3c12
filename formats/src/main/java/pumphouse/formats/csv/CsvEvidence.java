package pumphouse.formats.csv;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.input.Input;
import pumphouse.formats.input.Projection;
import pumphouse.formats.value.Conventions;
import pumphouse.formats.value.Conventions.DateOrder;
import pumphouse.formats.value.NumberSpelling;
import pumphouse.formats.value.TimeSpelling;
import pumphouse.rows.TypeKind;

/**
 * Settles a file's decimal mark and date order by the first value that can be read in only one way.
 *
 * <p>It looks only when a value is in doubt, so a pipe of plain values is never kept waiting.
 */
public final class CsvEvidence implements Conventions.Evidence {
    private final @Nullable String delimiter;
    private final Search<Character> mark;
    private final Search<DateOrder> order;

    /** Looks through some cells of each row of the head, once. */
    private static final class Search<T> {
        private final HeadRows rows;
        private final int[] cells;
        private final Function<String, @Nullable T> proof;
        private volatile boolean done;
        private @Nullable T answer;

        Search(HeadRows rows, int[] cells, Function<String, @Nullable T> proof) {
            this.rows = rows;
            this.cells = cells;
            this.proof = proof;
        }

        @Nullable
        T answer() {
            if (!done) {
                search();
            }
            return answer;
        }

        private synchronized void search() {
            while (!done) {
                List<String> row = rows.next();
                for (int index = 0; row != null && answer == null && index < cells.length; index++) {
                    answer = cells[index] < row.size()
                            ? proof.apply(row.get(cells[index]).strip())
                            : null;
                }
                done = row == null || answer != null;
            }
        }
    }

    CsvEvidence(Input input, CsvTable table, int[] numberCells, int[] dateCells) {
        Supplier<HeadRows> rows = () -> new HeadRows(input, table.dialect, table.bodyOffset(), table.bodyLine());
        delimiter = table.dialect.delimiter();
        mark = new Search<>(rows.get(), numberCells, text -> {
            char proven = NumberSpelling.provenMark(text);
            return proven == Conventions.UNSTATED ? null : proven;
        });
        order = new Search<>(rows.get(), dateCells, TimeSpelling::provenOrder);
    }

    /** The conventions that the options state, backed by what the file shows unless KDA's rules apply. */
    public static Conventions conventions(Input input, CsvTable table, Projection projection) {
        Conventions stated = projection.options().conventions();
        if (table.dialect.exact()) {
            return stated;
        }
        int[] numbers = cellsOf(table, projection, TypeKind::isNumber);
        return stated.with(new CsvEvidence(input, table, numbers, cellsOf(table, projection, TypeKind::isDatetime)));
    }

    /**
     * Files with decimal commas are saved with semicolons. So a point is believed at once between commas, and for lack
     * of evidence anywhere but between semicolons.
     */
    @Override
    public char decimalMark(char separator, boolean whole) {
        boolean commas = ",".equals(delimiter);
        if (commas && separator == '.') {
            return '.';
        }
        Character proven = mark.answer();
        if (proven != null) {
            return proven;
        }
        boolean point = separator == '.' ? !";".equals(delimiter) : commas && whole;
        return point ? '.' : Conventions.UNSTATED;
    }

    @Override
    public @Nullable DateOrder dateOrder() {
        return order.answer();
    }

    private static int[] cellsOf(CsvTable table, Projection projection, Predicate<TypeKind> kinds) {
        return IntStream.range(0, table.cells.length)
                .filter(field ->
                        kinds.test(projection.fields().get(field).field().type().kind()))
                .map(field -> table.cells[field])
                .toArray();
    }
}
