package pumphouse.formats.xml;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An element, with as much of its content as is held. The document itself is one, with no name and no parent. */
final class Element {
    final String name;
    final @Nullable Element parent;
    final Map<String, String> attributes;
    final List<Element> children = new ArrayList<>(0);
    final int line;

    /** About how many bytes of the source are held here. */
    long weight;

    boolean closed;
    boolean holdsRows;

    private CharSequence text = "";

    Element(String name, @Nullable Element parent, Map<String, String> attributes, int line) {
        this.name = name;
        this.parent = parent;
        this.attributes = attributes;
        this.line = line;
    }

    void addText(String more) {
        if (text.isEmpty()) {
            text = more;
        } else {
            text = (text instanceof StringBuilder builder ? builder : new StringBuilder(text)).append(more);
        }
    }

    boolean hasText() {
        return !text.isEmpty();
    }

    /** Its own text without blanks at the ends, or its XML if it has elements inside and no text. */
    String value() {
        String own = text.toString().strip();
        return children.isEmpty() || !own.isEmpty() ? own : toXml();
    }

    /** The element written out again, without its layout, comments and namespaces. */
    String toXml() {
        StringBuilder xml = new StringBuilder();
        write(xml);
        return xml.toString();
    }

    /** A document of this element, its ancestors, and what they hold for paths that lead outside it. */
    String toDocument() {
        String xml = toXml();
        for (Element inner = this; inner.parent != null && inner.parent.parent != null; inner = inner.parent) {
            StringBuilder outer = new StringBuilder();
            inner.parent.writeStart(outer);
            for (Element sibling : inner.parent.children) {
                if (!sibling.holdsRows && sibling.closed) {
                    sibling.write(outer);
                }
            }
            xml = outer + xml + "</" + inner.parent.name + ">";
        }
        return xml;
    }

    private void write(StringBuilder xml) {
        writeStart(xml);
        children.forEach(child -> child.write(xml));
        xml.append("</").append(name).append('>');
    }

    private void writeStart(StringBuilder xml) {
        xml.append('<').append(name);
        attributes.forEach((key, value) -> xml.append(' ')
                .append(key)
                .append("=\"")
                .append(escape(value).replace("\"", "&quot;"))
                .append('"'));
        xml.append('>').append(escape(text.toString().strip()));
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}
