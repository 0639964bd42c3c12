package pumphouse.formats.json;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.GeneratedClasses;
import pumphouse.formats.input.Block;
import pumphouse.formats.value.FieldBuilder;
import pumphouse.formats.value.Words;

/**
 * Scans records that have one series of {@link Link}s, in code written for it: the texts are constants, and no choice is
 * left to make. It is public only because its subclasses live in class loaders of their own.
 *
 * <p>On a record of another shape it stops where the two part. What it has set by then, that record has too.
 */
public abstract class CompiledShape {
    private static final String CLASS_NAME = "Shape";

    /** The JIT compiler stops inlining in a method that is much longer than this many loads make it. */
    private static final int WORDS_PER_METHOD = 28;

    /** For each link, the builder that takes its value. */
    protected @Nullable FieldBuilder[] fields = {};

    private int lines;
    private boolean hasStructure;

    protected CompiledShape() {}

    /** The links are those of a whole record that {@link ShapeScanner} has accepted. */
    static CompiledShape of(List<Link> links) {
        CompiledShape shape = GeneratedClasses.instantiate(source(links), CLASS_NAME, CompiledShape.class);
        shape.fields = links.stream().map(link -> link.field).toArray(FieldBuilder[]::new);
        shape.lines = links.stream().mapToInt(link -> link.lines).sum();
        shape.hasStructure = links.stream().anyMatch(link -> link.kind == Link.Kind.STRUCTURE);
        return shape;
    }

    /** Returns where the record ends, which may be past {@code limit}, or a negative number if it has another shape. */
    public abstract int scan(byte[] bytes, int position, int limit, int row);

    /** The line ends within a record that it has scanned. */
    final int lines(byte[] bytes, int from, int to) {
        return hasStructure ? new Block(bytes, from, to, false).countLines(from, to) : lines;
    }

    protected static int endOfPlain(byte[] bytes, int from) {
        return JsonTokens.endOfPlain(bytes, from);
    }

    protected static int endOfNatural(byte[] bytes, int from) {
        return JsonTokens.endOfNatural(bytes, from);
    }

    protected static int richString(byte[] bytes, int from, @Nullable FieldBuilder field, int row) {
        return ShapeScanner.richString(bytes, from, field, row);
    }

    protected static int scalar(byte[] bytes, int from, @Nullable FieldBuilder field, int row) {
        return ShapeScanner.scalar(bytes, from, field, row);
    }

    protected static int structure(byte[] bytes, int from, int limit, @Nullable FieldBuilder field, int row) {
        return Link.kindOf(bytes[from]) == Link.Kind.STRUCTURE
                ? ShapeScanner.structure(bytes, from, limit, field, row)
                : ShapeScanner.GAVE_UP;
    }

    /** Nothing of the records gets into it but as numbers. */
    private static String source(List<Link> links) {
        String start = "public int %s(byte[] bytes, int position, int limit, int row) { int end;\n";
        StringBuilder source = new StringBuilder("import %s;\npublic final class %s extends %s {\n"
                .formatted(Words.class.getName(), CLASS_NAME, CompiledShape.class.getName()));
        source.append(start.formatted("scan"));
        for (int index = 0, words = 0; index < links.size(); index++) {
            if (words > WORDS_PER_METHOD) {
                source.append("return from" + index + "(bytes, position, limit, row); }\n");
                source.append(start.formatted("from" + index));
                words = 0;
            }
            Link link = links.get(index);
            source.append(comparison(link.text));
            if (link.kind != Link.Kind.END) {
                source.append(value(link, link.field == null ? "null" : "fields[" + index + "]", links.get(index + 1)));
            }
            words += link.length / Long.BYTES + 3;
        }
        return source.append("return position; } }").toString();
    }

    /** Each word is read only if the one before it matched, so none lies beyond the padding. */
    private static String comparison(byte[] text) {
        byte[] padded = Words.padded(text, 0, text.length);
        String differs = IntStream.iterate(0, offset -> offset < text.length, offset -> offset + Long.BYTES)
                .map(offset -> Math.max(0, Math.min(offset, text.length - Long.BYTES)))
                .mapToObj(offset -> "(Words.at(bytes, position + %s) & 0x%xL) != 0x%xL"
                        .formatted(offset, Words.mask(text.length), Words.at(padded, offset)))
                .collect(Collectors.joining(" || "));
        return "if (" + differs + ") return -1;\nposition += " + text.length + ";\n";
    }

    private static String value(Link link, String field, Link next) {
        String general = "if ((position = %s) < 0) return -1;\n";
        if (link.kind == Link.Kind.STRUCTURE) {
            return general.formatted("structure(bytes, position, limit, " + field + ", row)");
        }
        if (link.kind == Link.Kind.STRING) {
            String set = link.field == null || link.field.ignoresStrings()
                    ? ""
                    : field + ".setAscii(row, bytes, position, end); ";
            return "end = endOfPlain(bytes, position);\nif (bytes[end] == '\"') { " + set
                    + "position = end + 1; } else "
                    + general.formatted("richString(bytes, position, " + field + ", row)");
        }
        int ignored = link.field == null ? Integer.MAX_VALUE : link.field.ignoredDigits();
        String natural = ignored > 0
                ? "endOfNatural(bytes, position)) >= 0 && end - position <= " + ignored
                : field + ".setLeadingNatural(row, bytes, position)) >= 0";
        return "if ((end = " + natural + " && bytes[end] == " + next.text[0] + ") position = end; else "
                + general.formatted("scalar(bytes, position, " + field + ", row)");
    }
}
