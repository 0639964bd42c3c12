package pumphouse.formats.xml;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;
import pumphouse.formats.InputException;
import pumphouse.formats.input.Input;
import pumphouse.formats.input.Limits;
import pumphouse.formats.input.Mark;
import pumphouse.formats.input.Projection;
import pumphouse.formats.input.RowCollector;
import pumphouse.formats.input.RowSource;

/** Reads the rows of XML from a file or a pipe, on the caller's thread. */
public final class XmlReader implements RowSource {
    private static final int MOST_ROWS = 1024;
    private static final int MOST_WEIGHT = 512 << 10;

    private final Input input;
    private final RowCollector rows;
    private final XmlDecoder decoder;
    private final boolean standAlone;
    private final @Nullable ElementReader reader;
    private @Nullable InputException failure;
    private boolean anyRow;

    /** With {@code standAlone}, the record of a row is a document that gives the same row, rather than its element. */
    public XmlReader(Input input, Projection projection, boolean standAlone) {
        this.standAlone = standAlone;
        this.input = input;
        this.rows = projection.collector();
        this.decoder = new XmlDecoder(projection, rows);
        this.reader = input.head(1).length() == 0
                ? null
                : decoder.open(
                        input.name(),
                        input.asStream(),
                        input.isTranscoded(),
                        () -> XmlPath.ofNames(XmlSurvey.rowNames(XmlSurvey.sample(input))));
    }

    @Override
    public @Nullable Decoded next() {
        if (failure != null) {
            throw failure;
        }
        if (reader == null) {
            return null;
        }
        List<Element> held = new ArrayList<>();
        rows.start((number, unused) -> bytesOf(held.get(number)), 0);
        try {
            fill(reader, held);
        } catch (InputException e) {
            failure = e;
            if (held.isEmpty()) {
                throw e;
            }
        }
        if (!anyRow) {
            throw XmlDecoder.noRows(input.name());
        }
        return held.isEmpty() ? null : rows.finishRecords().placed(input.name(), 0);
    }

    @Override
    public Mark end() {
        return new Mark(input.position(), 1, 0);
    }

    private void fill(ElementReader elements, List<Element> held) {
        long weight = 0;
        do {
            Element row = decoder.next(elements, input.name());
            if (row == null) {
                return;
            }
            anyRow = true;
            held.add(row);
            decoder.add(row, held.size() - 1);
            weight += row.weight;
        } while (held.size() < MOST_ROWS && weight < MOST_WEIGHT && input.isReady());
    }

    private byte[] bytesOf(Element row) {
        byte[] xml = (standAlone ? row.toDocument() : row.toXml()).getBytes(StandardCharsets.UTF_8);
        return row.weight > Limits.RECORD_BYTES ? Arrays.copyOf(xml, Math.min(xml.length, Limits.KEPT_BYTES)) : xml;
    }
}
