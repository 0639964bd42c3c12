package pumphouse.connectors.objects;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files of a raw archive as one run of records, in the order of the log, whatever their names and formats. A
 * record that several files hold, as after a sink was rewound, comes once. Only files whose times overlap are in memory
 * together. Confined to one thread.
 */
public final class ArchiveReader implements Closeable {
    private static final Comparator<Entry> LOG_ORDER = Comparator.comparingLong(Entry::logTime)
            .thenComparingLong(Entry::position)
            .thenComparingInt(Entry::shard);

    private static final String TEXT_COLUMNS = "columns = {" + RawArchive.VERSION_COLUMN
            + ": 'INTEGER', log_time: 'TIMESTAMP', position: 'BIGINT', shard: 'INTEGER', partition_key: 'VARCHAR', data: 'VARCHAR', follows: 'BIGINT'}";

    /** A record of 16 MB, in base64, fits a line. */
    private static final int LONGEST_LINE = 24 << 20;

    private final Connection connection;
    private final Deque<Unopened> unopened = new ArrayDeque<>();
    private final PriorityQueue<Deque<Entry>> open =
            new PriorityQueue<>(Comparator.comparing(Deque::getFirst, LOG_ORDER));
    private int shardCount = 1;
    private long wholeAfter;
    private @Nullable Path lastGap;
    private @Nullable Entry last;

    /** One record, as in {@link Cargo#RECORDS}. */
    public record Entry(long logTime, long position, int shard, String key, byte[] data) {
        public boolean isBefore(long otherTime, long otherPosition) {
            return logTime < otherTime || (logTime == otherTime && position < otherPosition);
        }
    }

    private record Unopened(Stored file, long follows, Entry first, Entry last) {}

    private record Stored(Path path, ObjectFormat format, boolean gzipped) {}

    /** Throws unless each of {@code files} is a raw archive's, in a version that this program reads. */
    public ArchiveReader(List<Path> files) throws IOException {
        try {
            connection = ParquetFiles.connect();
        } catch (SQLException failure) {
            throw new IOException("Archives cannot be read", failure);
        }
        try {
            List<Unopened> all = new ArrayList<>();
            for (Path path : files) {
                Stored file = recognize(path).orElseThrow(() -> notOne(path));
                survey(file).ifPresent(all::add);
            }
            all.sort(Comparator.comparing(Unopened::first, LOG_ORDER));
            all.forEach(this::append);
        } catch (IOException | RuntimeException failure) {
            close();
            throw failure;
        }
    }

    /** The files at or below {@code path}, but for hidden ones, if the first of them looks like an archive's. Otherwise none. */
    public static List<Path> filesOf(Path path) throws IOException {
        try (Stream<Path> below = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = below.filter(Files::isRegularFile)
                    .filter(file -> file.equals(path) || !isHidden(path.relativize(file)))
                    .sorted()
                    .toList();
            return !files.isEmpty() && recognize(files.get(0)).isPresent() ? files : List.of();
        } catch (UncheckedIOException unreadable) {
            throw unreadable.getCause();
        }
    }

    /** One more than the greatest shard that has a record. */
    public int shardCount() {
        return shardCount;
    }

    /** From this position to its end, it has every record of its stream. */
    public long wholeAfter() {
        return wholeAfter;
    }

    /** The last file that does not follow on from those before it. */
    public Optional<Path> lastGap() {
        return Optional.ofNullable(lastGap);
    }

    /** The place of its last record, without the data; null if it has none. */
    public @Nullable Entry last() {
        return last;
    }

    /** The record that {@link #next} will give; null at the end. */
    public @Nullable Entry peek() throws IOException {
        while (!unopened.isEmpty()
                && (open.isEmpty()
                        || LOG_ORDER.compare(
                                        unopened.getFirst().first(),
                                        open.element().getFirst())
                                <= 0)) {
            open.add(load(unopened.removeFirst().file()));
        }
        return open.isEmpty() ? null : open.element().getFirst();
    }

    /** Null at the end. */
    public @Nullable Entry next() throws IOException {
        Entry next = peek();
        for (Entry same = next; same != null && LOG_ORDER.compare(same, next) == 0; same = peek()) {
            Deque<Entry> file = open.remove();
            file.removeFirst();
            if (!file.isEmpty()) {
                open.add(file);
            }
        }
        return next;
    }

    private void append(Unopened next) {
        if (last == null || next.follows() > last.position()) {
            wholeAfter = next.follows();
            lastGap = last == null ? null : next.file().path();
        }
        last = last == null ? next.last() : Collections.max(List.of(last, next.last()), LOG_ORDER);
        unopened.add(next);
    }

    private static boolean isHidden(Path relative) {
        return StreamSupport.stream(relative.spliterator(), false)
                .anyMatch(name -> name.toString().startsWith("."));
    }

    private static Optional<Stored> recognize(Path file) throws IOException {
        try (InputStream bytes = new BufferedInputStream(Files.newInputStream(file))) {
            bytes.mark(2);
            boolean gzipped = (bytes.read() | bytes.read() << 8) == GZIPInputStream.GZIP_MAGIC;
            bytes.reset();
            String start;
            try (InputStream plain = gzipped ? new GZIPInputStream(bytes) : bytes) {
                start = new String(plain.readNBytes(32), StandardCharsets.ISO_8859_1);
            } catch (EOFException | ZipException damaged) {
                return Optional.empty();
            }
            return Map.of(
                            "PAR1",
                            ObjectFormat.PARQUET,
                            "{\"" + RawArchive.VERSION_COLUMN + "\":",
                            ObjectFormat.JSON,
                            RawArchive.VERSION_COLUMN + ",",
                            ObjectFormat.CSV)
                    .entrySet()
                    .stream()
                    .filter(opening -> start.startsWith(opening.getKey()))
                    .map(opening -> new Stored(file, opening.getValue(), gzipped))
                    .findAny();
        }
    }

    /** Checks the version, and finds where the file begins and ends. */
    private Optional<Unopened> survey(Stored file) throws IOException {
        String place = "epoch_ms(%1$s(log_time)), %1$s(position), %1$s(shard)";
        String summary = "count(*), max(%s), max(shard), max(follows), %s, %s"
                .formatted(RawArchive.VERSION_COLUMN, place.formatted("first"), place.formatted("last"));
        try (PreparedStatement query = query(summary, file);
                ResultSet found = query.executeQuery()) {
            if (!found.next() || found.getLong(1) == 0) {
                return Optional.empty();
            }
            if (found.getLong(2) != RawArchive.FORMAT_VERSION) {
                throw new IOException("%s is an archive in format %d, which this program cannot read"
                        .formatted(file.path(), found.getLong(2)));
            }
            shardCount = Math.max(shardCount, found.getInt(3) + 1);
            return Optional.of(new Unopened(file, found.getLong(4), placeAt(5, found), placeAt(8, found)));
        } catch (SQLException failure) {
            throw unreadable(file, failure);
        }
    }

    private static Entry placeAt(int column, ResultSet summary) throws SQLException {
        return new Entry(
                summary.getLong(column), summary.getLong(column + 1), summary.getInt(column + 2), "", new byte[0]);
    }

    private Deque<Entry> load(Stored file) throws IOException {
        String data = file.format() == ObjectFormat.PARQUET ? "data" : "from_base64(data)";
        Deque<Entry> entries = new ArrayDeque<>();
        try (PreparedStatement query = query("epoch_ms(log_time), position, shard, partition_key, " + data, file);
                ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
                entries.add(new Entry(
                        rows.getLong(1),
                        rows.getLong(2),
                        rows.getInt(3),
                        Objects.requireNonNullElse(rows.getString(4), ""),
                        Objects.requireNonNullElse(rows.getBytes(5), new byte[0])));
            }
        } catch (SQLException failure) {
            throw unreadable(file, failure);
        }
        return entries;
    }

    private PreparedStatement query(String columns, Stored file) throws SQLException {
        String text = TEXT_COLUMNS + ", compression = '" + (file.gzipped() ? "gzip" : "uncompressed") + "'";
        String reader = switch (file.format()) {
            case JSON ->
                "read_json(?, format = 'newline_delimited', maximum_object_size = %d, %s".formatted(LONGEST_LINE, text);
            case CSV ->
                "read_csv(?, header = true, auto_detect = false, max_line_size = %d, %s".formatted(LONGEST_LINE, text);
            default -> "read_parquet(?";
        };
        PreparedStatement query =
                connection.prepareStatement("SELECT " + columns + " FROM " + reader + ", hive_partitioning = false)");
        // DuckDB takes a name for a pattern.
        query.setString(1, file.path().toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
        return query;
    }

    private static IOException unreadable(Stored file, SQLException failure) {
        String cause = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        return cause.contains("Binder Error")
                ? notOne(file.path())
                : new IOException(file.path() + " is damaged: " + cause);
    }

    private static IOException notOne(Path file) {
        return new IOException(file + " is not part of a raw archive, which a sink with raw = true writes");
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException failure) {
            throw new IllegalStateException("a database in memory could not be closed", failure);
        }
    }
}
