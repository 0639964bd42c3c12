package pumphouse.connectors.folder;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.RecordSource;
import pumphouse.sql.plan.RecordLayout;

/** A folder, and a source on it that is driven as the runtime would. Files get their times from the test's clock. */
final class Inbox implements AutoCloseable {
    final Path folder;
    final Bench bench;
    final List<Incoming> records = new ArrayList<>();
    final List<String> problems = new ArrayList<>();
    final Map<String, byte[]> notes = new HashMap<>();
    private String sql = "";
    private byte @Nullable [] position;
    private @Nullable RecordSource source;
    private int handedOut;

    Inbox(Path folder, Bench bench) {
        this.folder = folder;
        this.bench = bench;
    }

    /** Declares the source, or declares it anew. {@code options} is empty, or starts with a comma. */
    Inbox deploy(String columns, String options) throws IOException {
        sql = "CREATE SOURCE s (%s) WITH (connector = 'folder', path = '%s'%s);".formatted(columns, folder, options);
        close();
        return this;
    }

    RecordLayout layout() {
        return bench.plan(sql).sources().get(0).layout();
    }

    Fetched fetch() throws Exception {
        if (source == null) {
            source = bench.source(sql, position, notes);
        }
        Fetched fetched = source.fetch();
        position = fetched.position();
        notes.putAll(fetched.notes());
        notes.values().removeIf(note -> note.length == 0);
        for (Incoming record : fetched.records()) {
            if (record.use() == Incoming.Use.REJECTED) {
                problems.add(record.problem());
            } else {
                records.add(record);
            }
        }
        return fetched;
    }

    /** Lets the source work for that long, and gives the records that it has not given before. */
    List<String> after(int seconds) throws Exception {
        Instant end = bench.instant().plusSeconds(seconds);
        do {
            bench.pass(fetch().pause());
        } while (bench.instant().isBefore(end));
        List<String> fresh = texts().subList(handedOut, records.size());
        handedOut = records.size();
        return fresh;
    }

    List<String> texts() {
        return records.stream()
                .map(record -> new String(record.data(), StandardCharsets.UTF_8))
                .toList();
    }

    void append(String name, String text) throws IOException {
        append(name, text.getBytes(StandardCharsets.UTF_8));
    }

    void append(String name, byte[] bytes) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.write(file, bytes, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        Files.setLastModifiedTime(file, FileTime.from(bench.instant()));
    }

    void rename(String from, String to) throws IOException {
        Files.move(folder.resolve(from), folder.resolve(to));
    }

    void copy(String from, String to) throws IOException {
        append(to, Files.readAllBytes(folder.resolve(from)));
    }

    void truncate(String name) throws IOException {
        Files.write(folder.resolve(name), new byte[0]);
    }

    void pack(String from, String to) throws IOException {
        append(to, gzip(Files.readAllBytes(folder.resolve(from))));
        Files.delete(folder.resolve(from));
    }

    static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    /** The next fetch starts from what was committed, as after a crash. */
    @Override
    public void close() throws IOException {
        if (source != null) {
            source.close();
            source = null;
        }
    }
}
