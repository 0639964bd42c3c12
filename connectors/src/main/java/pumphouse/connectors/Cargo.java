package pumphouse.connectors;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.formats.RecordEncoder;
import pumphouse.formats.ValueText;
import pumphouse.rows.Batch;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Sink;

/**
 * What a sink carries.
 *
 * @param schema the columns, under the names that the destination is to see
 * @param key the columns by which a later row replaces an earlier one: those of a table or a view whose changes these
 *     are. Empty if rows are only added
 * @param raw whether these are a source's records, untouched, in the columns of {@link #RECORDS}
 */
public record Cargo(Schema schema, List<Integer> key, boolean raw) {
    /** POSITION rises from each record to the next. SHARD is the shard or partition, from 0. */
    public static final Cargo RECORDS = new Cargo(
            Schema.of(
                    new Field("log_time", SqlType.TIMESTAMP),
                    new Field("position", SqlType.BIGINT),
                    new Field("shard", SqlType.INTEGER),
                    new Field("partition_key", SqlType.VARCHAR),
                    new Field("data", SqlType.VARBINARY)),
            List.of(),
            true);

    private static final int DATA = 4;

    public Cargo {
        key = List.copyOf(key);
    }

    public static Cargo of(Sink sink, Plan plan, Settings settings) {
        if (settings.get(CommonOptions.RAW)) {
            if (plan.sources().stream().noneMatch(source -> source.name().equals(sink.stream()))) {
                throw settings.invalid(
                        CommonOptions.RAW,
                        "Only a source has raw records, and " + sink.stream() + " is none",
                        "Remove the option, or let the sink read a source.");
            }
            return RECORDS;
        }
        Schema schema = requireNonNull(plan.streamSchemas().get(sink.stream()));
        List<String> names = settings.get(CommonOptions.NAMES).equals("folded") ? schema.names() : sink.spellings();
        return new Cargo(
                new Schema(IntStream.range(0, schema.size())
                        .mapToObj(index -> new Field(names.get(index), schema.type(index)))
                        .toList()),
                sink.key(),
                false);
    }

    /** This cargo with the key that an option lists, if it is stated. */
    public Cargo keyedBy(Settings settings, Option<List<String>> option) {
        List<Integer> stated =
                settings.columns(option, schema).stream().distinct().toList();
        return stated.isEmpty() ? this : new Cargo(schema, stated, raw);
    }

    /** For a destination whose keys cannot be NULL. */
    public Optional<Parcel.Refusal> refusalForNullKey(Batch rows, int row) {
        return key.stream()
                .filter(column -> rows.column(column).isNull(row))
                .findFirst()
                .map(column -> new Parcel.Refusal(
                        row, "The key column " + schema.field(column).name() + " is NULL"));
    }

    /** Makes one record of each row, in {@code json} or {@code csv}. A raw record is given as it is. */
    public RecordEncoder encoder(String format) {
        return raw
                ? (rows, row) -> (byte[]) requireNonNull(rows.column(DATA).get(row))
                : RecordEncoder.of(format, schema);
    }

    /**
     * The text that keeps related rows in order: the column PARTITION_KEY, or else the values of {@link #key}. Empty if
     * there is neither.
     */
    public RowText partitionKey() {
        return textOf(Names.match("PARTITION_KEY", schema.names())
                .map(name -> List.of(schema.names().indexOf(name)))
                .orElse(key));
    }

    /** The values of some columns. One is its own text; several are joined by "|", with that and "\" escaped. NULL is empty. */
    public RowText textOf(List<Integer> columns) {
        if (columns.isEmpty()) {
            return (rows, row) -> "";
        }
        if (columns.size() == 1) {
            int only = columns.get(0);
            return (rows, row) -> text(rows, only, row);
        }
        return (rows, row) -> columns.stream()
                .map(column -> text(rows, column, row).replace("\\", "\\\\").replace("|", "\\|"))
                .collect(Collectors.joining("|"));
    }

    private String text(Batch rows, int column, int row) {
        return rows.column(column).isNull(row) ? "" : ValueText.of(schema.type(column), rows.column(column), row);
    }

    /** Some text for each row. */
    @FunctionalInterface
    public interface RowText {
        String of(Batch rows, int row);
    }
}
