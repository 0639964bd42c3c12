package pumphouse.formats.xml;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.InputException;
import pumphouse.formats.input.Block;
import pumphouse.formats.input.Limits;
import pumphouse.formats.input.Projection;
import pumphouse.formats.input.RowCollector;
import pumphouse.formats.value.FieldBuilder;
import pumphouse.formats.value.Words;
import pumphouse.rows.RowException;
import pumphouse.sql.text.Located;

/**
 * Makes rows of elements. A row that asks for a value outside itself waits, within a limit, until the document has
 * given that value or can no longer do so.
 */
public final class XmlDecoder {
    private final RowCollector rows;
    private final List<XmlPath> paths;
    private final @Nullable XmlPath statedRowPath;
    private final boolean transcoded;
    private final Deque<Element> waiting = new ArrayDeque<>();
    private long waitingWeight;

    public XmlDecoder(Projection projection, RowCollector rows) {
        Located rowPath = projection.options().rowPath();
        this.rows = rows;
        this.paths = projection.fields().stream().map(XmlPath::ofField).toList();
        this.statedRowPath = rowPath == null ? null : XmlPath.ofRows(rowPath);
        this.transcoded = projection.options().encoding() != null;
    }

    /** Decodes one record. Without a row path, its root is the row. */
    public void decodeWhole(Block block) {
        if (block.from() == block.to()) {
            return;
        }
        InputStream bytes = new ByteArrayInputStream(block.bytes(), block.from(), block.to() - block.from());
        ElementReader reader = open("", bytes, transcoded, () -> XmlPath.ofNames(List.of("*")));
        Element row = next(reader, "");
        if (row == null) {
            throw noRows("");
        }
        for (; row != null; row = next(reader, "")) {
            add(row, 0);
        }
    }

    static InputException noRows(String name) {
        return new InputException(name, "no element is at row_path");
    }

    ElementReader open(String name, InputStream bytes, boolean utf8, Supplier<XmlPath> defaultRowPath) {
        waiting.clear();
        waitingWeight = 0;
        XmlPath rowPath = statedRowPath == null ? defaultRowPath.get() : statedRowPath;
        return new ElementReader(
                name, bytes, utf8, rowPath::leadsTo, element -> paths.stream().anyMatch(path -> path.mayNeed(element)));
    }

    /** The next row whose values are all known, or null at the end. */
    @Nullable
    Element next(ElementReader reader, String name) {
        while (true) {
            Element first = waiting.peek();
            if (first != null && paths.stream().noneMatch(path -> path.awaits(first))) {
                waitingWeight -= first.weight;
                return waiting.remove();
            }
            if (first != null && waitingWeight - first.weight > Limits.RECORD_BYTES) {
                throw new InputException(
                        name + ":" + first.line,
                        "a path leads outside this row, to a value that is neither before it nor within 16 MB after it");
            }
            Element row = reader.next();
            if (row != null) {
                waiting.add(row);
                waitingWeight += row.weight;
            } else if (first == null) {
                return null;
            }
        }
    }

    /** Accepts or rejects a row, under the number by which the collector finds its bytes. */
    void add(Element row, int number) {
        try {
            if (row.weight > Limits.RECORD_BYTES) {
                throw Limits.tooLong("");
            }
            for (int index = 0; index < paths.size(); index++) {
                FieldBuilder field = rows.field(index);
                String value = field == null ? null : paths.get(index).valueFor(row);
                if (field != null && value != null && (field.isText() || !value.isBlank())) {
                    byte[] text = value.getBytes(StandardCharsets.UTF_8);
                    field.setString(rows.row(), Words.padded(text, 0, text.length), 0, text.length);
                }
            }
            rows.accept(number, number, row.line);
        } catch (RowException e) {
            rows.reject(e, number, number, row.line);
        }
    }
}
