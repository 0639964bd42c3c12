package pumphouse.connectors.http;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.SourceConnector;
import pumphouse.connectors.TryAgain;
import pumphouse.connectors.lambda.Preprocessing;
import pumphouse.formats.Cut;
import pumphouse.formats.InputException;
import pumphouse.formats.RecordCutter;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Limits;
import pumphouse.formats.input.Mark;
import pumphouse.sql.plan.RecordLayout;

/** Fetches a document, and takes it if it differs from the one before. */
final class Poller implements RecordSource {
    private static final int NOT_MODIFIED = 304;

    private final SourceConnector.Context context;
    private final URI url;
    private final Endpoint endpoint;
    private final int mostBytes;
    private Seen seen;

    Poller(SourceConnector.Context context) throws IOException {
        this.context = context;
        url = context.settings().get(HttpConnector.URL);
        endpoint = HttpOptions.endpoint(context.settings(), HttpConnector.URL);
        mostBytes = Math.toIntExact(context.settings().get(HttpConnector.MAX_SIZE));
        byte[] position = context.position();
        seen = position == null ? Seen.NOTHING : Seen.decode(position);
    }

    @Override
    public Fetched fetch() throws IOException, InterruptedException {
        Instant began = context.clock().instant();
        Map<String, String> headers = new HashMap<>(seen.conditions(url));
        headers.put("Accept-Encoding", "gzip");
        Answer answer = endpoint.get(headers, mostBytes);
        if (answer.status() == NOT_MODIFIED) {
            return Fetched.nothing(pauseAfter(began));
        }
        if (!answer.isSuccess()) {
            throw answer.asFailure("The server", context.clock().instant());
        }
        byte[] document = unpacked(answer.body());
        if (document.length == 0) {
            return Fetched.nothing(pauseAfter(began));
        }
        Seen now = Seen.of(url, answer, document);
        boolean skipped = seen.equals(Seen.NOTHING) && isBeforeStart(answer, began);
        List<Incoming> records =
                skipped || now.document().equals(seen.document()) ? List.of() : recordsOf(document, answer);
        seen = now;
        return new Fetched(records, now.encode(), 1, true, pauseAfter(began));
    }

    @Override
    public void close() {}

    private boolean isBeforeStart(Answer answer, Instant now) {
        return answer.time("Last-Modified").orElse(now).toEpochMilli()
                < context.skipsModifiedBefore(now.toEpochMilli());
    }

    /** A document is one record, unless it takes a whole file to tell how its rows are written. */
    private List<Incoming> recordsOf(byte[] document, Answer answer) {
        RecordLayout layout = context.source().layout();
        Cut cut = Cut.forSource(layout, false);
        RecordLayout file = cut.file();
        FormatOptions options = FormatOptions.of(file.options());
        Format format = Format.ofRecords(options, file.fields());
        boolean table = format == Format.CSV
                || format == Format.TSV
                || (options.format() == null
                        && format == Format.JSON
                        && answer.header("Content-Type").orElse("").startsWith("text/csv"));
        boolean needsCutting = table || (format == Format.XML && options.rowPath() == null);
        if (!needsCutting || Preprocessing.isAskedBy(layout.options())) {
            return List.of(Incoming.of(0, "", document));
        }
        List<Incoming> records = new ArrayList<>();
        try (RecordCutter cutter =
                RecordCutter.open("document", new ByteArrayInputStream(document), cut, Mark.START, true)) {
            for (List<RecordCutter.Piece> pieces; (pieces = cutter.next()) != null; ) {
                pieces.forEach(piece -> records.add(
                        piece.fault() == null
                                ? Incoming.of(0, "", piece.data())
                                : Incoming.rejected(piece.data(), piece.fault())));
            }
        } catch (InputException unreadable) {
            records.add(Incoming.rejected(
                    Arrays.copyOf(document, Math.min(document.length, Limits.KEPT_BYTES)), unreadable.getMessage()));
        }
        return records;
    }

    /** Twice, since a server may compress a file that is gzipped already. Gzip holds a time, so it cannot be compared. */
    private byte[] unpacked(byte[] body) throws TryAgain {
        byte[] bytes = body;
        for (int layer = 0; layer < 2 && bytes.length <= mostBytes && isGzip(bytes); layer++) {
            try (InputStream plain = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
                bytes = plain.readNBytes(mostBytes + 1);
            } catch (IOException damaged) {
                throw new TryAgain("The document's gzip is damaged or cut short", every());
            }
        }
        if (bytes.length > mostBytes) {
            throw new TryAgain("The document is over max_size, which is " + (mostBytes >> 10) + " KB", every());
        }
        return bytes;
    }

    private static boolean isGzip(byte[] bytes) {
        return bytes.length > 1 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b;
    }

    private Duration pauseAfter(Instant began) {
        Duration left = every().minus(Duration.between(began, context.clock().instant()));
        return left.isNegative() ? Duration.ZERO : left;
    }

    private Duration every() {
        return context.settings().get(HttpConnector.EVERY);
    }
}
