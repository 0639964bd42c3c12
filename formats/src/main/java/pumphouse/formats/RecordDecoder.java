package pumphouse.formats;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.csv.CsvDecoder;
import pumphouse.formats.csv.CsvTable;
import pumphouse.formats.csv.HeaderSearch;
import pumphouse.formats.input.Block;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Input;
import pumphouse.formats.input.Limits;
import pumphouse.formats.input.Projection;
import pumphouse.formats.input.RowCollector;
import pumphouse.formats.input.Run;
import pumphouse.formats.json.JsonDecoder;
import pumphouse.formats.json.JsonLayout;
import pumphouse.formats.value.Utf8;
import pumphouse.formats.value.Words;
import pumphouse.formats.xml.XmlDecoder;
import pumphouse.rows.RowException;
import pumphouse.sql.plan.RecordLayout;

/**
 * Decodes records that arrive one by one, as from a stream. A record may give any number of rows, and never affects
 * another. Confined to one thread, and worth keeping: it learns the shape of the records.
 */
public final class RecordDecoder {
    private static final byte GZIP_START = 0x1f;

    private final Projection projection;
    private final RowCollector rows;
    private final Consumer<byte[]> decoder;
    private byte[] padded = {};
    private @Nullable Headed lastHeaded;

    /** What some records gave, and for each of them how many rows and bad records in all. */
    public record Result(Decoded records, int[] entries) {}

    private RecordDecoder(Projection projection) {
        this.projection = projection;
        this.rows = projection.collector();
        Format format = Format.ofRecords(projection.options(), projection.fields());
        Layouts.check(projection.layout(), format);
        this.decoder = switch (format) {
            case JSON -> ofText(new JsonDecoder(JsonLayout.of(projection), rows)::decodeWhole);
            case CSV, TSV ->
                ofText(
                        Boolean.TRUE.equals(projection.options().header())
                                ? block -> decodeWithHeader(block, format)
                                : new CsvDecoder(CsvTable.byPosition(format, projection), rows)::decodeWhole);
            case TEXT -> ofText(new CsvDecoder(CsvTable.ofLines(projection.options()), rows)::decodeWhole);
            case XML -> ofText(new XmlDecoder(projection, rows)::decodeWhole);
            case BYTES -> this::keep;
        };
    }

    /** A decoder that fills in the fields at those indexes. Throws {@code SqlException} for a wrong option or path. */
    public static RecordDecoder of(RecordLayout layout, Set<Integer> wantedFields) {
        return new RecordDecoder(new Projection(layout, wantedFields, FormatOptions.of(layout.options())));
    }

    /** The rows of {@code records}. A place reads {@code displayName:n}, for the nth of them. */
    public Decoded decode(String displayName, List<byte[]> records) {
        return decode(records, index -> displayName + ":" + (index + 1)).records();
    }

    /** As above, where {@code places} names the record at each index. It is asked only about those that fail. */
    public Result decode(List<byte[]> records, IntFunction<String> places) {
        List<byte[]> held = List.copyOf(records);
        rows.startRecords(held);
        padded = new byte[0];
        for (int index = 0; index < held.size(); index++) {
            rows.startRecord(index);
            try {
                decoder.accept(held.get(index));
            } catch (InputException e) {
                rows.reject(new RowException(RowException.Kind.PARSE, e.problem()), 0, 0, 0);
            } catch (RowException e) {
                rows.reject(e, 0, 0, 0);
            }
        }
        Run run = rows.finishRecords();
        int[] counts = run.countByLine(held.size());
        return new Result(run.placed(places, counts), counts);
    }

    /** As above, for a part of one record. */
    public Result decode(byte[] record, Portion portion, String place) {
        Decoded part = portion.of(decode(List.of(record), index -> place).records());
        return new Result(
                part, new int[] {part.rows().size() + part.badRecords().size()});
    }

    private void keep(byte[] record) {
        Objects.requireNonNull(rows.field(0)).setBytes(rows.row(), record);
        rows.accept(0, record.length, 0);
    }

    private Consumer<byte[]> ofText(Consumer<Block> blocks) {
        return packed -> {
            byte[] record = unpacked(packed);
            if (padded.length < record.length + Words.PADDING) {
                padded = new byte[2 * record.length + Words.PADDING];
            }
            System.arraycopy(record, 0, padded, 0, record.length);
            padded[record.length] = 0;
            int start = Utf8.skipByteOrderMark(padded, 0, record.length);
            blocks.accept(new Block(padded, start, record.length, true));
        };
    }

    private byte[] unpacked(byte[] record) {
        FormatOptions options = projection.options();
        boolean gzip = !options.kda() && record.length > 0 && record[0] == GZIP_START;
        byte[] text = gzip || options.encoding() != null
                ? Input.open("", new ByteArrayInputStream(record), options.encoding())
                        .readUpTo(Limits.RECORD_BYTES + 1)
                : record;
        if (text.length > Limits.RECORD_BYTES) {
            throw Limits.tooLong("");
        }
        return text;
    }

    private void decodeWithHeader(Block block, Format format) {
        if (block.from() < block.to()) {
            Headed headed = lastHeaded != null && lastHeaded.starts(block) ? lastHeaded : findHeader(block, format);
            lastHeaded = headed;
            headed.body.decodeWhole(new Block(block.bytes(), block.from() + headed.head.length(), block.to(), true));
        }
    }

    private Headed findHeader(Block block, Format format) {
        InputStream bytes = new ByteArrayInputStream(block.bytes(), block.from(), block.to() - block.from());
        CsvTable table = HeaderSearch.find(Input.open("", bytes, null), format, projection);
        return new Headed(Headed.startOf(block, table.bodyOffset()), new CsvDecoder(table, rows));
    }

    /** What precedes the rows of a record, a character for each byte, and how to read them. */
    private record Headed(String head, CsvDecoder body) {
        /** Whole lines with no quote are read in the same way whatever follows them. */
        boolean starts(Block block) {
            return head.endsWith("\n") && !head.contains("\"") && head.equals(startOf(block, head.length()));
        }

        static String startOf(Block block, int length) {
            return new String(
                    block.bytes(),
                    block.from(),
                    Math.min(length, block.to() - block.from()),
                    StandardCharsets.ISO_8859_1);
        }
    }
}
