package pumphouse.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import pumphouse.rows.Batch;
import pumphouse.rows.Field;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** Reads an input as lines of text that are easy to compare: {@code 1|a} for a row, {@code ! message} for a failure. */
public record Reading(RecordLayout layout, Set<Integer> wanted) {
    private static final Span NOWHERE = new Span(new SqlText("test.sql", ""), 0, 0);
    private static final Pattern COLUMN =
            Pattern.compile("(\\S+) (\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?( NOT NULL)?( DISCOVERED)?(?: PATH (.*))?");

    /**
     * Wants every column.
     *
     * @param columns as in {@code id INTEGER; name VARCHAR(4) PATH $.a.b}
     * @param options each as in {@code header=false}
     */
    public static Reading of(String columns, String... options) {
        return of(new RecordLayout(
                Stream.of(columns.split("; ")).map(Reading::field).toList(), options(options)));
    }

    public static Reading of(RecordLayout layout) {
        return new Reading(
                layout, IntStream.range(0, layout.fields().size()).boxed().collect(Collectors.toSet()));
    }

    public static Options options(String... options) {
        Map<String, Located> values = new LinkedHashMap<>();
        for (String option : options) {
            int mark = option.indexOf('=');
            values.put(option.substring(0, mark), new Located(option.substring(mark + 1), NOWHERE));
        }
        return new Options(values, NOWHERE);
    }

    public static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    /** A pipe that gives at most {@code most} bytes at a time, and never knows that it has more. */
    public static InputStream trickle(byte[] bytes, int most) {
        return new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, most));
            }

            @Override
            public synchronized int available() {
                return 0;
            }
        };
    }

    public Reading wanting(Integer... fields) {
        return new Reading(layout, Set.of(fields));
    }

    public List<String> read(String name, String text) {
        return read(name, utf8(text));
    }

    /** Reads a small input whole and in pieces, and demands the same result. */
    public List<String> read(String name, byte[] bytes) {
        List<String> whole = read(name, new ByteArrayInputStream(bytes), 1, false);
        assertThat(read(name, trickle(bytes, 1), 2, false)).as("byte by byte").isEqualTo(whole);
        assertThat(read(name, trickle(bytes, 7), 1, false)).as("in pieces").isEqualTo(whole);
        return whole;
    }

    /** With {@code origins}, each line ends with the place and the bytes of its record. */
    public List<String> read(String name, InputStream bytes, int threads, boolean origins) {
        List<String> lines = new ArrayList<>();
        try (InputReader reader = InputReader.open(name, bytes, layout, wanted, threads)) {
            for (Decoded decoded = reader.next(); decoded != null; decoded = reader.next()) {
                lines.addAll(lines(decoded, origins));
            }
        } catch (InputException e) {
            lines.add("!! " + e.getMessage());
        }
        return lines;
    }

    public List<String> withOrigins(String name, String text) {
        return read(name, new ByteArrayInputStream(utf8(text)), 1, true);
    }

    public List<String> records(String... records) {
        return lines(
                RecordDecoder.of(layout, wanted)
                        .decode("in", Stream.of(records).map(Reading::utf8).toList()),
                false);
    }

    public List<String> lines(Decoded decoded, boolean origins) {
        List<String> lines = new ArrayList<>();
        Deque<Decoded.BadRecord> bad = new ArrayDeque<>(decoded.badRecords());
        for (int row = 0; row <= decoded.rows().size(); row++) {
            while (!bad.isEmpty() && bad.element().rowsBefore() == row) {
                Decoded.BadRecord next = bad.remove();
                lines.add("! " + next.message()
                        + (origins ? " <- " + new String(next.bytes(), StandardCharsets.UTF_8) : ""));
            }
            if (row < decoded.rows().size()) {
                lines.add(values(decoded.rows(), row) + (origins ? origin(decoded.origins(), row) : ""));
            }
        }
        return lines;
    }

    private static String origin(Decoded.Origins origins, int row) {
        return " @" + origins.place(row) + " <- " + new String(origins.record(row), StandardCharsets.UTF_8);
    }

    private String values(Batch rows, int row) {
        return IntStream.range(0, layout.fields().size())
                .mapToObj(
                        index -> ValueText.of(layout.fields().get(index).field().type(), rows.column(index), row))
                .collect(Collectors.joining("|"));
    }

    private static RecordField field(String declaration) {
        Matcher parts = COLUMN.matcher(declaration);
        assertThat(parts.matches()).as(declaration).isTrue();
        TypeKind kind = TypeKind.valueOf(parts.group(2));
        int usual = kind.isObject() ? SqlType.UNBOUNDED : kind == TypeKind.BIGINT ? 19 : 0;
        int precision = parts.group(3) == null ? usual : Integer.parseInt(parts.group(3));
        int scale = parts.group(4) == null ? 0 : Integer.parseInt(parts.group(4));
        return new RecordField(
                new Field(parts.group(1), new SqlType(kind, precision, scale, null), parts.group(5) == null),
                new Located(parts.group(1), NOWHERE),
                parts.group(7) == null ? null : new Located(parts.group(7), NOWHERE),
                parts.group(6) != null);
    }
}
