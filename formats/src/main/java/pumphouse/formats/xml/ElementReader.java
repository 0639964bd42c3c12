package pumphouse.formats.xml;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.stax.WstxInputFactory;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.InputException;
import pumphouse.formats.input.Limits;
import pumphouse.formats.output.Visible;

/** Reads XML documents, one after another, as the elements that are their rows. */
final class ElementReader {
    /** The length of {@code <></>}. */
    private static final int MARKUP_BYTES = 5;

    private static final XMLInputFactory FACTORY = new WstxInputFactory();

    static {
        FACTORY.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        FACTORY.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        FACTORY.setProperty(WstxInputProperties.P_INPUT_PARSING_MODE, WstxInputProperties.PARSING_MODE_DOCUMENTS);
        FACTORY.setProperty(WstxInputProperties.P_MAX_ATTRIBUTE_SIZE, Limits.RECORD_BYTES);
        // Text comes in pieces and is weighed here, but a comment is read whole.
        FACTORY.setProperty(WstxInputProperties.P_MAX_TEXT_LENGTH, 2 * Limits.RECORD_BYTES);
        FACTORY.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, Integer.MAX_VALUE);
        // Otherwise a fault in text surfaces later, as an unchecked exception.
        FACTORY.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    }

    private final String name;
    private final XMLStreamReader parser;
    private final Predicate<Element> isRow;
    private final Predicate<String> isNeeded;
    private Element document = new Element("", null, Map.of(), 1);
    private Element current = document;
    private @Nullable Element row;
    private int depth;

    /** Outside the rows, holds only elements with a name that {@code isNeeded}. */
    ElementReader(String name, InputStream bytes, boolean utf8, Predicate<Element> isRow, Predicate<String> isNeeded) {
        this.name = name;
        this.isRow = isRow;
        this.isNeeded = isNeeded;
        try {
            parser = utf8 ? FACTORY.createXMLStreamReader(bytes, "UTF-8") : FACTORY.createXMLStreamReader(bytes);
        } catch (XMLStreamException e) {
            throw malformed(e, 1);
        }
    }

    /** What is held of the latest document. */
    Element document() {
        return document;
    }

    /**
     * The next row, or null at the end. One that weighs more than the limit lacks the rest of its content.
     *
     * @throws InputException if the XML is malformed, has a DTD, or is nested too deeply
     */
    @Nullable
    Element next() {
        try {
            while (parser.hasNext()) {
                switch (parser.next()) {
                    case XMLStreamConstants.START_ELEMENT -> open();
                    case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> addText();
                    case XMLStreamConstants.DTD ->
                        throw failure("a DTD is refused, because it can declare entities; remove the DOCTYPE");
                    case XMLStreamConstants.END_ELEMENT -> {
                        Element closed = current;
                        if (close()) {
                            return closed;
                        }
                    }
                    default -> {}
                }
            }
            return null;
        } catch (XMLStreamException e) {
            throw malformed(e, parser.getLocation().getLineNumber());
        }
    }

    private void open() {
        if (++depth > Limits.NESTING) {
            throw failure(Limits.tooDeep().getMessage());
        }
        if (document.closed) {
            document = new Element("", null, Map.of(), 1);
            current = document;
        }
        Map<String, String> attributes = parser.getAttributeCount() == 0 ? Map.of() : new LinkedHashMap<>();
        long weight = 2L * parser.getLocalName().length() + MARKUP_BYTES;
        for (int index = 0; index < parser.getAttributeCount(); index++) {
            attributes.put(parser.getAttributeLocalName(index), parser.getAttributeValue(index));
            weight += parser.getAttributeLocalName(index).length()
                    + parser.getAttributeValue(index).length();
        }
        int line = row == null ? parser.getLocation().getLineNumber() : row.line;
        Element element = new Element(parser.getLocalName(), current, attributes, line);
        if (row == null && isRow.test(element)) {
            row = element;
            current.holdsRows = true;
        } else if (row == null || row.weight <= Limits.RECORD_BYTES) {
            current.children.add(element);
        }
        current = element;
        addWeight(weight);
    }

    private void addText() {
        boolean layout = parser.isWhiteSpace() && (!current.hasText() || !current.children.isEmpty());
        boolean wanted =
                row == null ? !current.holdsRows && isNeeded.test(current.name) : row.weight <= Limits.RECORD_BYTES;
        if (wanted && !layout) {
            current.addText(parser.getText());
            addWeight(parser.getTextLength());
        }
    }

    /** Returns whether the element is a row. */
    private boolean close() {
        Element element = current;
        current = Objects.requireNonNullElse(element.parent, document);
        element.closed = true;
        document.closed = --depth == 0;
        if (row != null) {
            boolean rowEnds = row.closed;
            row = rowEnds ? null : row;
            return rowEnds;
        }
        current.holdsRows |= element.holdsRows;
        if (element.holdsRows || !isNeeded.test(element.name)) {
            current.children.remove(current.children.size() - 1);
        } else {
            addWeight(element.weight);
        }
        return false;
    }

    private void addWeight(long weight) {
        (row == null ? current : row).weight += weight;
        if (row == null && current.weight > Limits.RECORD_BYTES) {
            throw failure("the values that paths need from outside the rows take more than 16 MB");
        }
    }

    private InputException failure(String problem) {
        return new InputException(name + ":" + parser.getLocation().getLineNumber(), problem);
    }

    private InputException malformed(XMLStreamException cause, int lastLine) {
        int line = cause.getLocation() == null ? lastLine : cause.getLocation().getLineNumber();
        String problem = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        return new InputException(name + ":" + line, "invalid XML: " + Visible.of(problem));
    }
}
