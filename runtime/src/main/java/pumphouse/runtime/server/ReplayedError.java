package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.engine.ErrorOrigin;
import pumphouse.engine.Replay;
import pumphouse.formats.Decoded;
import pumphouse.formats.Portion;
import pumphouse.formats.RecordDecoder;
import pumphouse.rows.Schema;
import pumphouse.rows.TypeKind;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/**
 * A row of {@code error_stream} on its way back in, as the control stream holds it.
 *
 * @param pump the one that failed, or {@link #NO_PUMP} for a record that its source could not take
 */
record ReplayedError(String pump, ErrorOrigin origin, long rowtime, byte[] data) {
    static final String NO_PUMP = "null";

    private static final Pattern KEY = Pattern.compile("(?s)(?:row|record (\\d{1,9})-(\\d{1,9})?) of (.*)");

    /** The partition key under which an error is stored: its origin has no column. */
    static String keyOf(Optional<ErrorOrigin> origin) {
        return origin.map(known -> {
                    Portion portion = known.portion();
                    String entries = portion.from() + "-" + (portion.to() == Portion.NO_END ? "" : portion.to());
                    return (known.isRecord() ? "record " + entries : "row") + " of " + known.stream();
                })
                .orElse("-");
    }

    static Optional<ErrorOrigin> originOf(String key) {
        Matcher parts = KEY.matcher(key);
        if (!parts.matches()) {
            return Optional.empty();
        }
        boolean isRecord = parts.group(1) != null;
        Portion portion = new Portion(
                isRecord ? Integer.parseInt(parts.group(1)) : 0,
                parts.group(2) == null ? Portion.NO_END : Integer.parseInt(parts.group(2)));
        return Optional.of(new ErrorOrigin(parts.group(3), isRecord, portion));
    }

    boolean isOfInput() {
        return pump.equals(NO_PUMP);
    }

    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream output = new DataOutputStream(bytes)) {
            output.writeUTF(pump);
            output.writeUTF(origin.stream());
            output.writeBoolean(origin.isRecord());
            output.writeInt(origin.portion().from());
            output.writeInt(origin.portion().to());
            output.writeLong(rowtime);
            output.write(data);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    static ReplayedError decode(byte[] bytes) {
        try (DataInputStream input = new DataInputStream(new ByteArrayInputStream(bytes))) {
            return new ReplayedError(
                    input.readUTF(),
                    new ErrorOrigin(
                            input.readUTF(), input.readBoolean(), new Portion(input.readInt(), input.readInt())),
                    input.readLong(),
                    input.readAllBytes());
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }

    /** Whether {@code program} still has the place where this failed, and can read it. */
    boolean fits(Program program) {
        return isOfInput()
                ? intakeIn(program)
                        .map(intake ->
                                decodedBy(RecordDecoder.of(intake.source().layout(), intake.wantedFields())))
                        .filter(decoded ->
                                decoded.rows().size() + decoded.badRecords().size() > 0)
                        .isPresent()
                : asReplay(program).isPresent();
    }

    /** The row for its pump; empty if the pump no longer reads the origin, or the data is no longer one row of it. */
    Optional<Replay> asReplay(Program program) {
        boolean stillRead = program.plan().streams().stream()
                .flatMap(stream -> stream.pumps().stream())
                .filter(each -> each.name().equals(pump))
                .flatMap(each -> each.query().scans())
                .anyMatch(scan -> scan.stream().equals(origin.stream()));
        if (!stillRead) {
            return Optional.empty();
        }
        return decoder(program)
                .map(this::decodedBy)
                .filter(decoded ->
                        decoded.rows().size() == 1 && decoded.badRecords().isEmpty())
                .map(decoded -> new Replay(pump, origin.stream(), decoded.rows(), rowtime));
    }

    /** The part of the data that failed. */
    Decoded decodedBy(RecordDecoder decoder) {
        return decoder.decode(data, origin.portion(), origin.stream()).records();
    }

    private Optional<RecordDecoder> decoder(Program program) {
        Schema schema = requireNonNull(program.plan().streamSchemas().get(origin.stream()));
        if (origin.isRecord()) {
            return intakeIn(program)
                    .filter(intake -> intake.source().layout().schema().equals(schema))
                    .map(intake -> RecordDecoder.of(intake.source().layout(), intake.wantedFields()));
        }
        if (schema.fields().stream().anyMatch(field -> field.type().kind() == TypeKind.GEO_POINT)) {
            return Optional.empty();
        }
        Span nowhere = new Span(new SqlText(origin.stream(), ""), 0, 0);
        List<RecordField> fields = schema.fields().stream()
                .map(field -> new RecordField(field, new Located(field.name(), nowhere), null, false))
                .toList();
        return Optional.of(RecordDecoder.of(
                new RecordLayout(fields, new Options(Map.of(), nowhere)),
                IntStream.range(0, fields.size()).boxed().collect(Collectors.toSet())));
    }

    private Optional<Intake> intakeIn(Program program) {
        return program.intakes().stream()
                .filter(intake -> intake.source().name().equals(origin.stream()))
                .findFirst();
    }
}
