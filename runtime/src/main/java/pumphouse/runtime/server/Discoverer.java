package pumphouse.runtime.server;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pumphouse.formats.Discovery;
import pumphouse.sql.Environment;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.text.Located;

/** How a deployed application comes by the columns that it does not declare, wherever its files are kept. */
public abstract class Discoverer implements Environment {
    private static final String KDA_SOURCE = "SOURCE_SQL_STREAM_001";

    /** For an application that has been compiled before, with the files that were gathered then. */
    public static Discoverer of(Map<String, Deployment.File> references, Map<String, Deployment.File> samples) {
        return new Discoverer() {
            @Override
            public Optional<List<RecordField>> discoverReference(String name, Options options) {
                return Optional.ofNullable(references.get(name)).map(file -> discover(file, options));
            }

            /** Only the stream of the server's status is discovered with no sample. */
            @Override
            public Optional<List<RecordField>> discoverSource(String name, Options options) {
                Deployment.File sample = samples.get(name);
                return Optional.of(
                        sample == null ? StatusStream.fields(options.owner()) : discoverFromSample(sample, options));
            }
        };
    }

    /** Any other name that the SQL only reads is a mistake, not a source. */
    @Override
    public final Optional<List<RecordField>> discoverUndeclaredSource(String name, Options options) {
        return name.equalsIgnoreCase(KDA_SOURCE) || name.equalsIgnoreCase(StatusStream.NAME)
                ? discoverSource(name, options)
                : Optional.empty();
    }

    @Override
    public final Options sourceOptions(String name, Options declared) {
        return name.equalsIgnoreCase(StatusStream.NAME)
                ? declared.with("stream", new Located(StatusStream.NAME, declared.owner()))
                : declared;
    }

    static List<RecordField> discoverFromSample(Deployment.File sample, Options options) {
        boolean hasFormat = options.find("format").isPresent();
        return discover(sample, hasFormat ? options : options.with("format", new Located("json", options.owner())));
    }

    static List<RecordField> discover(Deployment.File file, Options options) {
        return Discovery.of(file.name(), new ByteArrayInputStream(file.content()), options)
                .fields();
    }
}
