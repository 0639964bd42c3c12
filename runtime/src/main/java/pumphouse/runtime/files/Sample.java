package pumphouse.runtime.files;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import pumphouse.formats.Discovery;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.text.Located;

/**
 * What discovery found in the start of an input.
 *
 * @param input stands in for the input that was sampled, and still gives all its bytes
 */
public record Sample(List<RecordField> fields, Options options, Input input) {
    public static Sample of(Input input, Options given) throws IOException {
        if (!input.live()) {
            try (InputStream bytes = input.opener().open()) {
                return discover(input, bytes, given);
            }
        }
        Tap tap = new Tap(input.opener().open());
        return discover(new Input(input.name(), true, tap::replay), tap, given);
    }

    /** The statement that declares a source of such records. */
    public String declaration(String name) {
        String columns = fields.stream().map(Sample::column).collect(Collectors.joining(",\n    "));
        String with = options.values().entrySet().stream()
                .map(option -> option.getKey() + " = "
                        + Names.literal(option.getValue().value()))
                .collect(Collectors.joining(", "));
        return "CREATE SOURCE %s (\n    %s)\n  WITH (%s);".formatted(identifier(name), columns, with);
    }

    private static String column(RecordField field) {
        Located path = field.path();
        return Names.quote(field.field().name()) + " " + field.field().type()
                + (path == null ? "" : " PATH " + Names.literal(path.value()));
    }

    /** A plain name stays as it was typed, and so means what it would mean in SQL. */
    private static String identifier(String name) {
        String folded = name.toUpperCase(Locale.ROOT);
        return Names.quote(folded).equals(folded) ? name : Names.quote(name);
    }

    private static Sample discover(Input input, InputStream bytes, Options given) throws IOException {
        Discovery found = Discovery.of(input.name(), bytes, given);
        return new Sample(found.fields(), found.options(), input);
    }

    /** Keeps what is read from a pipe, and seems to end when the pipe falls quiet after a whole record. */
    private static final class Tap extends InputStream {
        private static final int QUIET_MILLIS = 300;
        private static final int POLL_MILLIS = 10;

        private final InputStream pipe;
        private final ByteArrayOutputStream taken = new ByteArrayOutputStream();
        private int lines;
        private boolean json;
        private boolean afterRecord;
        private boolean ended;
        private int waited;

        Tap(InputStream pipe) {
            this.pipe = pipe;
        }

        InputStream replay() {
            return new SequenceInputStream(new ByteArrayInputStream(taken.toByteArray()), pipe);
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            ended = ended || (afterRecord && staysQuiet());
            int count = ended ? -1 : pipe.read(buffer, offset, length);
            if (count > 0) {
                taken.write(buffer, offset, count);
                for (int index = offset; index < offset + count; index++) {
                    lines += buffer[index] == '\n' ? 1 : 0;
                    json |= lines == 0 && buffer[index] == '{';
                }
                // One line that is not JSON may be only a header, which says nothing of types.
                afterRecord = buffer[offset + count - 1] == '\n' && (json || lines > 1);
            }
            return count;
        }

        /** The wait is counted over the whole sample, so a trickle cannot put off the run either. */
        private boolean staysQuiet() throws IOException {
            try {
                for (; waited < QUIET_MILLIS && pipe.available() == 0; waited += POLL_MILLIS) {
                    Thread.sleep(POLL_MILLIS);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while sampling a pipe");
            }
            return waited >= QUIET_MILLIS;
        }
    }
}
