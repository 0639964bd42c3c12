package pumphouse.connectors.folder;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Incoming;
import pumphouse.formats.InputException;
import pumphouse.formats.RecordCutter;
import pumphouse.formats.RecordCutter.Piece;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.Mark;

/**
 * Reads one file from its mark to the end of its extent. An {@code IOException} says that the disk failed or the file
 * changed. What is wrong with the bytes themselves only ends the reading, and is reported by {@link #finish}.
 */
final class Reading implements Closeable {
    /** A writer that buffers stops after a multiple of this, wherever in a line that falls. */
    private static final int BUFFER_UNIT = 1024;

    private final Watch.Job job;
    private final TrackedFile file;
    private final Cutting cutting;
    private final boolean timed;
    private final Content content;
    private @Nullable RecordCutter cutter;
    private boolean ended;
    private long count;
    private @Nullable Mark end;
    private boolean endsMidway;
    private boolean longer;
    private boolean tookUnendedRow;
    private String failure = "";

    Reading(Watch.Job job, Cutting cutting, boolean timed) throws IOException {
        this.job = job;
        this.cutting = cutting;
        this.timed = timed;
        file = job.file();
        content = Content.open(job.found());
        try {
            file.begin(content, job.ending());
            longer = content.length() > file.extent.length();
        } catch (IOException unreadable) {
            content.close();
            throw unreadable;
        }
    }

    TrackedFile file() {
        return file;
    }

    /** Some of the records that have not been taken, perhaps none; null at the end. */
    @Nullable
    List<Item> next() throws IOException {
        if (ended) {
            return null;
        }
        List<Piece> pieces = List.of();
        try {
            if (cutter == null) {
                cutter = open(file.mark, file.ending == Ending.CLOSED);
            }
            List<Piece> next = cutter.next();
            pieces = next != null ? next : lastLines(cutter);
        } catch (InputException unreadable) {
            ended = true;
            end = null;
            failure = unreadable.getMessage();
        }
        content.checkUntroubled();
        return itemsOf(count == 0 && !pieces.isEmpty() && goesOnInATakenRow() ? withFirstRefused(pieces) : pieces);
    }

    /** Moves the file on, once every record has been taken. */
    void finish(Ledger ledger) {
        boolean early = !failure.isEmpty() && job.patient() && file.ending == Ending.OPEN;
        if (end != null && !end.equals(file.mark)) {
            file.unendedAt = tookUnendedRow ? file.extent.length() : 0;
        }
        file.finish(count, end, end == null ? early : endsMidway, longer);
        if (failure.isEmpty()) {
            file.complaint = "";
        } else if (!early) {
            ledger.complain(file, failure);
        }
        ledger.noteChange(file);
    }

    @Override
    public void close() throws IOException {
        try (content) {
            if (cutter != null) {
                cutter.close();
                cutter = null;
            }
        }
    }

    /** Half a line of text looks like a whole one, so only a row that has all its cells can vouch for itself. */
    private List<Piece> lastLines(RecordCutter body) throws IOException {
        ended = true;
        end = body.end();
        endsMidway = file.ending != Ending.CLOSED && body.endsMidway();
        long length = file.extent.length();
        if (!endsMidway || file.ending == Ending.OPEN) {
            return List.of();
        }
        String lastByte = new String(content.read(length - 1, 1), StandardCharsets.ISO_8859_1);
        boolean lineEnded = lastByte.equals("\n") || lastByte.equals("\r");
        if (!lineEnded
                && (file.ending == Ending.SETTLED || body.format() == Format.TEXT || length % BUFFER_UNIT == 0)) {
            return List.of();
        }
        try (RecordCutter rest = open(end, true)) {
            List<Piece> pieces = Stream.generate(rest::next)
                    .takeWhile(Objects::nonNull)
                    .flatMap(List::stream)
                    .toList();
            if (!lineEnded && pieces.stream().anyMatch(piece -> piece.fault() != null)) {
                return List.of();
            }
            end = rest.end();
            endsMidway = false;
            tookUnendedRow = !lineEnded && body.format().isTable();
            return pieces;
        }
    }

    /** In UTF-16, a line end has a zero byte on one side. */
    private boolean goesOnInATakenRow() throws IOException {
        return file.unendedAt > 0
                && new String(content.read(file.unendedAt, 2), StandardCharsets.ISO_8859_1)
                        .matches("(?s)\\x00?[^\\s\\x00].*");
    }

    private static List<Piece> withFirstRefused(List<Piece> pieces) {
        Piece rest = pieces.get(0);
        String fault =
                rest.place() + ": the file had seemed finished, so the row that this continues was taken cut short."
                        + " Raise settle, or write files under a name that ends in .tmp and rename them";
        return Stream.concat(
                        Stream.of(new Piece(rest.data(), rest.place(), fault, false)),
                        pieces.stream().skip(1))
                .toList();
    }

    private RecordCutter open(Mark start, boolean finished) throws IOException {
        return cutting.open(file.stamp.name(), content.stream(file.extent), start, finished);
    }

    private List<Item> itemsOf(List<Piece> pieces) {
        long first = count;
        count += pieces.size();
        List<Item> items = new ArrayList<>();
        long[] times = timed && count > file.taken && !pieces.isEmpty() ? cutting.timesOf(pieces) : null;
        for (int index = 0; index < pieces.size(); index++) {
            Piece piece = pieces.get(index);
            long time = times == null ? Item.NO_TIME : times[index];
            if (!file.hasTaken(first + index, time)) {
                items.add(new Item(
                        file,
                        first + index,
                        time,
                        piece.isRecord()
                                ? Incoming.of(0, piece.place(), piece.data())
                                : Incoming.rejected(piece.data(), requireNonNull(piece.fault()))));
            }
        }
        return items;
    }
}
