package pumphouse.formats.input;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.value.AmbiguityException;
import pumphouse.formats.value.Conventions;
import pumphouse.formats.value.FieldBuilder;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.ObjectColumn;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.RecordField;

/**
 * Gathers the rows and the bad records that a decoder finds. Confined to one thread.
 *
 * <p>A decoder sets the fields of {@link #row} and then accepts or rejects it. Both take the place of the record: two
 * numbers for {@link Run.Records}, and a line.
 */
public final class RowCollector {
    private static final int MOST_ROWS = 4096;
    private static final int LEAST_CAPACITY = 16;

    private final Projection projection;
    private final @Nullable FieldBuilder[] fields;
    private final FieldBuilder[] read;
    private final FieldBuilder[] required;
    private final List<Run> runs = new ArrayList<>();
    private final List<Run.Rejection> rejections = new ArrayList<>();
    private Run.Records records = (from, to) -> new byte[0];
    private Run.@Nullable Ambiguity ambiguity;
    private int mostRows;
    private int capacity;
    private int size;
    private int[] spans = {};
    private double rowsPerByte;
    private int blockLength;
    private int recordIndex = -1;
    private long lastRejected = -1;
    private Column nullWords = new WordColumn(0);
    private Column nullObjects = new ObjectColumn(0);

    RowCollector(Projection projection, Conventions conventions) {
        this.projection = projection;
        fields = new FieldBuilder[projection.fields().size()];
        List<FieldBuilder> all = new ArrayList<>();
        List<FieldBuilder> notNull = new ArrayList<>();
        for (int index = 0; index < fields.length; index++) {
            RecordField field = projection.fields().get(index);
            boolean nullable = field.field().nullable();
            if (projection.reads(index)) {
                FieldBuilder builder =
                        new FieldBuilder(field, projection.wanted().contains(index) || !nullable, conventions);
                fields[index] = builder;
                all.add(builder);
                if (!nullable) {
                    notNull.add(builder);
                }
            }
        }
        read = all.toArray(FieldBuilder[]::new);
        required = notNull.toArray(FieldBuilder[]::new);
    }

    /** Null for a field that is not read. */
    public @Nullable FieldBuilder field(int index) {
        return fields[index];
    }

    /** The index of the row being filled. */
    public int row() {
        return size;
    }

    public void accept(int from, int to, int line) {
        for (FieldBuilder field : required) {
            if (field.isNull(size)) {
                reject(
                        field.failure(RowException.Kind.NOT_NULL, "there is no value, and it is NOT NULL"),
                        from,
                        to,
                        line);
                return;
            }
        }
        int span = size * Run.SPAN_SIZE;
        spans[span] = recordIndex < 0 ? from : recordIndex;
        spans[span + 1] = to;
        spans[span + 2] = recordIndex < 0 ? line : recordIndex;
        if (++size == capacity) {
            makeRoom();
        }
    }

    public void reject(RowException cause, int from, int to, int line) {
        clearRow();
        int start = recordIndex < 0 ? from : recordIndex;
        long place = ((long) start << Integer.SIZE) | to;
        // The rows of one record share its bytes, or a long array of bad elements would take quadratic memory.
        byte[] record = place == lastRejected && !rejections.isEmpty()
                ? rejections.get(rejections.size() - 1).record()
                : records.bytes(start, to);
        lastRejected = place;
        rejections.add(new Run.Rejection(size, cause, record, recordIndex < 0 ? line : recordIndex));
        if (rejections.size() == mostRows) {
            runs.add(finishRun());
            startRun(LEAST_CAPACITY);
        }
    }

    /** Ends the input at this line. The decoder must add no more. */
    public void stopAt(AmbiguityException cause, int line) {
        ambiguity = new Run.Ambiguity(cause.getMessage(), line);
    }

    /** Undoes what was set in the row being filled. */
    public void clearRow() {
        for (FieldBuilder field : read) {
            field.setNull(size);
        }
    }

    /** Starts one run that has no limit of rows. */
    public void start(Run.Records source, int expectedRows) {
        start(source, expectedRows, Integer.MAX_VALUE);
    }

    /** Starts one run of {@code held}, in which every place is that of a whole record. */
    public void startRecords(List<byte[]> held) {
        start((index, unused) -> held.get(index), held.size() + 1);
    }

    public void startRecord(int index) {
        recordIndex = index;
    }

    /** Ends a run that {@link #start} or {@link #startRecords} began. */
    public Run finishRecords() {
        return finishRun();
    }

    void startBlock(Block block) {
        byte[] bytes = block.bytes();
        blockLength = block.length();
        start((from, to) -> Arrays.copyOfRange(bytes, from, to), (int) (1.05 * rowsPerByte * blockLength), MOST_ROWS);
    }

    /** The runs of the block. Only the last can be empty, and only if it ends in an ambiguity. */
    List<Run> finishBlock() {
        Run last = finishRun();
        if (!last.isEmpty() || last.ambiguity() != null) {
            runs.add(last);
        }
        List<Run> finished = List.copyOf(runs);
        runs.clear();
        rowsPerByte = finished.stream().mapToInt(run -> run.rows().size()).sum() / (blockLength + 1.0);
        return finished;
    }

    private void start(Run.Records source, int expectedRows, int limit) {
        records = source;
        mostRows = limit;
        ambiguity = null;
        // Runs of equal length, rather than full ones and a remnant.
        startRun(expectedRows / (1 + expectedRows / limit) + LEAST_CAPACITY);
    }

    private void startRun(int rows) {
        capacity = Math.min(rows, mostRows);
        size = 0;
        spans = new int[capacity * Run.SPAN_SIZE];
        for (FieldBuilder field : read) {
            field.start(capacity);
        }
    }

    private void makeRoom() {
        if (mostRows == MOST_ROWS && capacity >= MOST_ROWS / 2) {
            runs.add(finishRun());
            startRun(capacity);
            return;
        }
        capacity *= 2;
        spans = Arrays.copyOf(spans, capacity * Run.SPAN_SIZE);
        for (FieldBuilder field : read) {
            field.grow(capacity);
        }
    }

    private Run finishRun() {
        if (nullWords.capacity() < size) {
            nullWords = Column.ofNulls(SqlType.BIGINT, capacity);
            nullObjects = Column.ofNulls(SqlType.VARCHAR, capacity);
        }
        List<Column> columns = new ArrayList<>(fields.length);
        for (int index = 0; index < fields.length; index++) {
            FieldBuilder field = fields[index];
            if (field != null && projection.wanted().contains(index)) {
                columns.add(field.column());
            } else {
                boolean objects =
                        projection.fields().get(index).field().type().kind().isObject();
                columns.add(objects ? nullObjects : nullWords);
            }
        }
        Run run = new Run(new Batch(size, columns), spans, records, List.copyOf(rejections), ambiguity);
        rejections.clear();
        return run;
    }
}
