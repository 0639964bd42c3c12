package pumphouse.runtime.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pumphouse.formats.Layouts;
import pumphouse.runtime.application.Application;
import pumphouse.runtime.application.UsageException;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.ReferenceTable;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.Located;

/** An application compiled against the user's files, and which file goes where. */
public final class Bindings {
    private final Plan plan;
    private final Offers inputs;
    private final Offers references;
    private final Samples samples;

    private Bindings(Plan plan, Offers inputs, Offers references, Samples samples) {
        this.plan = plan;
        this.inputs = inputs;
        this.references = references;
        this.samples = samples;
    }

    /**
     * Compiles {@code application}, discovering from the offered files the columns that it does not declare.
     *
     * @param sourceOptions options that every source gets, in place of its own
     */
    public static Bindings compile(
            Application application, Offers inputs, Offers references, Map<String, Located> sourceOptions) {
        return compile(application, inputs, references, sourceOptions, Preprocessors.NONE);
    }

    /** As above, where columns are discovered from what a source's function makes of its records. */
    public static Bindings compile(
            Application application,
            Offers inputs,
            Offers references,
            Map<String, Located> sourceOptions,
            Preprocessors preprocessors) {
        Samples samples = new Samples(application, inputs, references, sourceOptions, preprocessors);
        Plan plan = samples.compile();
        List<Source> sources = plan.sources().stream()
                .map(source -> new Source(
                        source.name(),
                        source.schema(),
                        samples.complete(source.name(), source.layout()),
                        source.columns(),
                        source.eventTime(),
                        source.readFields()))
                .toList();
        List<ReferenceTable> tables = plan.references().stream()
                .map(table -> new ReferenceTable(table.name(), samples.complete(table.name(), table.layout())))
                .toList();
        sources.forEach(source -> Layouts.check(source.layout()));
        tables.forEach(table -> Layouts.check(table.layout()));
        List<Diagnostic> warnings = new ArrayList<>(application.warnings());
        warnings.addAll(plan.warnings());
        return new Bindings(
                new Plan(sources, tables, plan.streams(), plan.tables(), plan.sinks(), warnings),
                inputs,
                references,
                samples);
    }

    public Plan plan() {
        return plan;
    }

    /** The inputs of each source that has any. Those with no name go to the only source that could want them. */
    public Map<String, List<Input>> inputs() {
        List<String> wanting = plan.sources().stream()
                .filter(source ->
                        takesFiles(source) && inputs.first(source.name()).isEmpty())
                .map(Source::name)
                .toList();
        List<String> names = plan.sources().stream().map(Source::name).toList();
        claimIfPlain(inputs, wanting, names);
        return inputs.assign("source", names);
    }

    /** Whether a source expects a file. A file is one shard, so of parallel input streams only the first does. */
    public static boolean takesFiles(Source source) {
        return source.layout()
                .options()
                .find("shard_share")
                .map(share -> share.value().startsWith("1/"))
                .orElse(true);
    }

    /** Reads every reference table, from the files offered for it or else from its own {@code path}. */
    public Map<String, ReferenceRows> loadReferences() throws IOException {
        List<String> wanting = plan.references().stream()
                .filter(table -> table.layout().options().find("path").isEmpty())
                .map(ReferenceTable::name)
                .filter(name -> references.first(name).isEmpty())
                .toList();
        List<String> names =
                plan.references().stream().map(ReferenceTable::name).toList();
        claimIfPlain(references, wanting, names);
        Map<String, List<Input>> offered = references.assign("reference table", names);

        Map<String, ReferenceRows> loaded = new LinkedHashMap<>();
        for (ReferenceTable table : plan.references()) {
            List<Input> files = Optional.ofNullable(offered.get(table.name()))
                    .or(() -> samples.declaredFile(table.layout().options()).map(List::of))
                    .orElseThrow(
                            () -> new UsageException("The reference table %s has no file. Give --reference %s=FILE."
                                    .formatted(table.name(), table.name())));
            loaded.put(table.name(), ReferenceRows.load(table, files));
        }
        return loaded;
    }

    private static void claimIfPlain(Offers offers, List<String> wanting, List<String> all) {
        List<String> candidates = wanting.isEmpty() ? all : wanting;
        if (offers.hasUnclaimed() && candidates.size() == 1) {
            offers.claim(candidates.get(0));
        }
    }
}
