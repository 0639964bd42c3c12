package pumphouse.runtime.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.objects.ArchiveReader;
import pumphouse.log.Log;
import pumphouse.log.LogReader;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamInfo;
import pumphouse.runtime.archive.ArchiveReplay;
import pumphouse.runtime.connect.SinkCursor;
import pumphouse.runtime.files.Preprocessors;
import pumphouse.sql.Names;
import pumphouse.sql.syntax.Wording;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/**
 * The raw archives that a deploy was given, which stand for the records that the log no longer holds. Of each, only what
 * comes before the first record that the log would give is taken, so no record counts twice.
 */
final class Backfill implements AutoCloseable {
    /** Added to a position in another log, it gives a reach that this log never has, and that keeps its order among such. */
    private static final long BEFORE_THE_LOG = Long.MIN_VALUE;

    private static final int PAGE_RECORDS = 4096;
    private static final long PAGE_BYTES = 1 << 20;

    private final Log log;
    private final boolean discard;
    private final ArchiveReplay replay;
    private final Map<String, Long> reach = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();

    /** With no archive in the deployment, it does nothing. */
    Backfill(Log log, Deployment deployment, Program program, Map<String, Long> startAfter, Host host) {
        this.log = log;
        discard = deployment.discard();
        replay = new ArchiveReplay(program.plan(), Preprocessors.callingAll(program.name(), host));
        try {
            for (Map.Entry<Intake, List<Path>> given :
                    filesBySource(deployment, program, host).entrySet()) {
                Intake owner = given.getKey();
                add(
                        replay.open(given.getValue()),
                        sharing(owner, program),
                        startAfter.getOrDefault(owner.source().name(), 0L));
            }
        } catch (IOException | RuntimeException failure) {
            close();
            throw failure instanceof RuntimeException unchecked
                    ? unchecked
                    : invalid(String.valueOf(failure.getMessage()));
        }
    }

    /** For each stream that has an archive, the position after which the two together have every record. */
    Map<String, Long> reach() {
        return reach;
    }

    List<String> warnings(TableChanges moves) {
        return reach.isEmpty() || !moves.filled().isEmpty()
                ? warnings
                : List.of("No table or view is new or changed, so the archive fills none.");
    }

    /** The log time of the first record that it gave; null if there was none. */
    @Nullable
    Long firstLogTime() {
        return replay.firstLogTime();
    }

    /**
     * Gives all its records to a generation that is being warmed. The log may hold other streams from the same time, so
     * that is taken in step, though no further than {@code limit}.
     */
    void feed(Warming warming, long limit) {
        LogFeed feed = warming.feed();
        LogReader ahead = log.reader(feed.streams(), feed.position());
        Deque<LogRecord> coming = new ArrayDeque<>();
        try {
            for (ArchiveReader.Entry next = replay.peek(); next != null; next = replay.peek()) {
                long passed = feed.position();
                while ((!coming.isEmpty() || coming.addAll(ahead.next(limit, PAGE_RECORDS, PAGE_BYTES)))
                        && !isBefore(next, coming.getFirst())) {
                    passed = coming.removeFirst().position();
                }
                warming.advanceTo(passed);
                LogRecord following = coming.peekFirst();
                warming.advance(replay, entry -> following == null || isBefore(entry, following));
            }
        } catch (IOException failure) {
            throw invalid(String.valueOf(failure.getMessage()));
        }
    }

    private void add(ArchiveReader archive, List<Intake> intakes, long startAfter) throws IOException {

        String source = intakes.get(0).source().name();
        String name = intakes.get(0).stream();
        Optional<StreamInfo> found = log.stream(name);

        long trimmed = found.map(StreamInfo::trimmedThrough).orElse(0L);
        long logReach = Math.max(trimmed, startAfter);
        LogRecord oldest = found.flatMap(known -> recordAfter(known, logReach)).orElse(null);
        long now = log.now();
        Predicate<ArchiveReader.Entry> wanted =
                entry -> oldest == null ? entry.logTime() <= now : isBefore(entry, oldest);
        replay.add(
                archive,
                wanted,
                found.map(StreamInfo::id).orElse(0L),
                intakes.stream().map(Intake::source).toList());

        ArchiveReader.Entry first = archive.peek();
        ArchiveReader.Entry last = archive.last();
        if (first == null || last == null) {
            return;
        }
        Predicate<ArchiveReader.Entry> isOwn =
                entry -> found.filter(stream -> mayHaveHeld(stream, entry)).isPresent();
        if (!wanted.test(last) && !isOwn.test(last)) {
            throw invalid(
                    "The archive for " + source + " is of another stream, and goes on past the start of this one's"
                            + " records. Give only its earlier files, or deploy with --from latest");
        }
        Optional<String> gap =
                archive.lastGap().map(file -> "The archive for " + source + " lacks records before " + file + ".");
        gap.ifPresent(warnings::add);
        if (trimmed == 0 && wanted.test(first) && !isOwn.test(first)) {
            if (gap.isPresent() && !discard) {
                throw invalid(gap.get() + " Deploy with --discard to accept that");
            }
            reach.put(name, BEFORE_THE_LOG + archive.wholeAfter());
        } else if (isOwn.test(last) && (last.position() >= logReach || isNewestOfASink(name, last))) {
            reach.put(name, Math.min(logReach, archive.wholeAfter()));
        } else {
            reach.put(name, logReach);
            warnings.add("The archive for " + source
                    + " ends before the log begins, so records between them may be missing.");
        }
    }

    private Optional<LogRecord> recordAfter(StreamInfo stream, long position) {
        return log.reader(List.of(stream), position).next(Long.MAX_VALUE, 1, 1).stream()
                .findFirst();
    }

    private boolean mayHaveHeld(StreamInfo stream, ArchiveReader.Entry entry) {
        if (entry.position() <= stream.trimmedThrough()) {
            return entry.logTime() >= stream.createdAt();
        }
        return recordAfter(stream, entry.position() - 1)
                .filter(record -> record.position() == entry.position() && record.logTime() == entry.logTime())
                .isPresent();
    }

    /** The log keeps all that a sink has not delivered. */
    private boolean isNewestOfASink(String stream, ArchiveReader.Entry entry) {
        return SinkCursor.all(log).values().stream()
                .anyMatch(cursor -> cursor.stream().equals(stream) && cursor.follows() == entry.position());
    }

    private static boolean isBefore(ArchiveReader.Entry entry, LogRecord record) {
        return entry.isBefore(record.logTime(), record.position());
    }

    private static Map<Intake, List<Path>> filesBySource(Deployment deployment, Program program, Host host)
            throws IOException {
        Map<Intake, List<Path>> files = new LinkedHashMap<>();
        for (Deployment.Archive archive : deployment.backfill()) {
            SqlText argument = new SqlText("--backfill", archive.path());
            Path path = host.path(
                    archive.path(),
                    new Located(
                            archive.path(), new Span(argument, 0, archive.path().length())));
            List<Path> found = Files.exists(path) ? ArchiveReader.filesOf(path) : List.of();
            if (found.isEmpty()) {
                throw invalid("The server finds no raw archive at " + archive.path());
            }
            for (Path file : found) {
                var unused = host.path(
                        file.toAbsolutePath().toString(), new Located(archive.path(), new Span(argument, 0, 0)));
            }
            Intake owner = sharing(ownerOf(archive, program), program).get(0);
            files.computeIfAbsent(owner, intake -> new ArrayList<>()).addAll(found);
        }
        return files;
    }

    private static List<Intake> sharing(Intake owner, Program program) {
        return program.intakes().stream()
                .filter(intake -> intake.stream().equals(owner.stream()))
                .toList();
    }

    private static Intake ownerOf(Deployment.Archive archive, Program program) {
        List<Intake> intakes = program.intakes();
        List<String> names =
                intakes.stream().map(intake -> intake.source().name()).toList();
        boolean onlyOne = intakes.stream().map(Intake::stream).distinct().count() == 1;
        return Optional.ofNullable(archive.source())
                .or(() -> names.stream().filter(name -> onlyOne).findFirst())
                .flatMap(name -> Names.match(name, names))
                .map(name -> intakes.get(names.indexOf(name)))
                .orElseThrow(() -> invalid("Say which source %s is an archive of, as in SOURCE=%s. The sources are %s"
                        .formatted(archive.path(), archive.path(), Wording.list(names, "and"))));
    }

    private static ApplicationException invalid(String message) {
        return new ApplicationException(ApplicationException.Reason.INVALID, message);
    }

    @Override
    public void close() {
        replay.close();
    }
}
