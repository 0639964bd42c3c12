package pumphouse.runtime.files;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.ConnectorChecks;
import pumphouse.connectors.Incoming;
import pumphouse.formats.RecordCutter;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/**
 * Answers the compiler's questions from the user's files.
 *
 * <p>An input with no name goes to the first source that needs a sample, unless another source came before it. A
 * reference file with no name goes to the first table that needs one, but never to what may be the application's source.
 */
final class Samples implements Environment {
    private static final Pattern KDA_INPUT = Pattern.compile(".*_\\d{3}");
    private static final String FIRST_STREAM = "_001";

    private final Application application;
    private final Offers inputs;
    private final Offers references;
    private final Map<String, Located> sourceOptions;
    private final Preprocessors preprocessors;
    private final Set<String> sourcesSeen = new HashSet<>();
    private final List<String> guessed = new ArrayList<>();
    private final Map<String, Sample> taken = new HashMap<>();
    private @Nullable String refused;

    Samples(
            Application application,
            Offers inputs,
            Offers references,
            Map<String, Located> sourceOptions,
            Preprocessors preprocessors) {
        this.preprocessors = preprocessors;
        this.application = application;
        this.inputs = inputs;
        this.references = references;
        this.sourceOptions = sourceOptions;
    }

    /** Compiles the application. A name that was given an unnamed file may be a slip, and is then reported as one. */
    Plan compile() {
        try {
            Plan plan = SqlCompiler.compile(application.texts(), this);
            ConnectorChecks.check(plan, null);
            return plan;
        } catch (SqlException failure) {
            throw slipAmongGuesses().orElse(failure);
        }
    }

    private Optional<SqlException> slipAmongGuesses() {
        for (String name : List.copyOf(guessed)) {
            refused = name;
            try {
                SqlCompiler.compile(application.texts(), this);
            } catch (SqlException failure) {
                Diagnostic found = failure.diagnostic();
                if (found.code() == ErrorCode.UNKNOWN_STREAM && found.hint().startsWith("Did you mean")) {
                    return Optional.of(failure);
                }
            }
        }
        return Optional.empty();
    }

    @Override
    public Options sourceOptions(String name, Options declared) {
        sourcesSeen.add(name);
        Options options = declared;
        for (Map.Entry<String, Located> stated : sourceOptions.entrySet()) {
            options = options.with(stated.getKey(), stated.getValue());
        }
        return firstOfParallel(name).isEmpty()
                ? options
                : options.with("shard_share", new Located("2/2", declared.owner()));
    }

    /** If {@code name} is KDA's name for a further parallel stream and has no file, the sample of the first one. */
    private Optional<Sample> firstOfParallel(String name) {
        return KDA_INPUT.matcher(name).matches()
                        && !name.endsWith(FIRST_STREAM)
                        && inputs.first(name).isEmpty()
                ? Optional.ofNullable(
                        taken.get(name.substring(0, name.length() - FIRST_STREAM.length()) + FIRST_STREAM))
                : Optional.empty();
    }

    @Override
    public Optional<List<RecordField>> discoverSource(String name, Options options) {
        if (inputs.hasUnclaimed() && Set.of(name).containsAll(sourcesSeen)) {
            inputs.claim(name);
            guessed.add(name);
        }
        if (name.equals(refused)) {
            return Optional.empty();
        }
        return inputs.first(name)
                .map(found -> sample(name, decodedPart(name, found, options), options, inputs))
                .or(() -> firstOfParallel(name).map(Sample::fields));
    }

    @Override
    public Optional<List<RecordField>> discoverReference(String name, Options options) {
        boolean mayBeSource = KDA_INPUT.matcher(name).matches()
                || inputs.first(name).isPresent()
                || (inputs.hasUnclaimed() && sourcesSeen.isEmpty());
        boolean declared = !options.values().isEmpty();
        if (references.hasUnclaimed() && references.first(name).isEmpty() && (declared || !mayBeSource)) {
            references.claim(name);
            guessed.add(name);
        }
        if (name.equals(refused)) {
            return Optional.empty();
        }
        return references
                .first(name)
                .or(() -> declaredFile(options))
                .map(found -> sample(name, found, options, references));
    }

    /** The file that a reference table's own options name. */
    Optional<Input> declaredFile(Options options) {
        return options.find("path").map(path -> {
            Path file = application.resolve(path);
            if (!Files.isRegularFile(file)) {
                throw new SqlException(
                        ErrorCode.INVALID_OPTION,
                        path.span(),
                        "There is no file " + application.folder().resolve(path.value()),
                        "A path is relative to the application. To use another file, give --reference FILE.");
            }
            return Input.of(file);
        });
    }

    /** {@code layout}, with the format options that discovery found, so that it is read as it was sampled. */
    RecordLayout complete(String name, RecordLayout layout) {
        Sample sample = taken.get(name);
        if (sample == null) {
            return layout;
        }
        Map<String, Located> options = new LinkedHashMap<>(sample.options().values());
        options.putAll(layout.options().values());
        return new RecordLayout(
                layout.fields(), new Options(options, layout.options().owner()));
    }

    /** The input itself, if that is what the source decodes. Otherwise the first records that it will decode, as lines. */
    private Input decodedPart(String source, Input input, Options options) {
        Optional<Archive> archive = Archive.in(input);
        try (Preprocessors.Function function = preprocessors.open(source, options)) {
            if (function == null && archive.isEmpty()) {
                return input;
            }
            List<Incoming> records = archive.isPresent() ? archive.get().sample() : firstRecords(input, options);
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            (function == null
                            ? records.stream()
                            : function.apply(records).stream().flatMap(Optional::stream))
                    .filter(record -> record.use() != Incoming.Use.REJECTED)
                    .forEach(record -> {
                        lines.writeBytes(record.data());
                        lines.write('\n');
                    });
            return Input.finished(
                    "the first records of " + source, () -> new ByteArrayInputStream(lines.toByteArray()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Incoming> firstRecords(Input input, Options options) throws IOException {
        if (input.live()) {
            throw new UsageException("The columns of a pipe that is preprocessed cannot be discovered. Declare them.");
        }
        try (RecordCutter cutter = PreprocessedRecords.cut(input, options)) {
            List<RecordCutter.Piece> first = Objects.requireNonNullElse(cutter.next(), List.of());
            return PreprocessedRecords.incoming(
                    first.stream().limit(Archive.SAMPLE_RECORDS).toList());
        }
    }

    private List<RecordField> sample(String name, Input input, Options options, Offers offers) {
        try {
            Sample sample = Sample.of(input, options);
            offers.replace(input, sample.input());
            taken.put(name, sample);
            return sample.fields();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
