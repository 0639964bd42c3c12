package pumphouse.runtime.archive;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.objects.ArchiveReader;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Output;
import pumphouse.engine.Setup;
import pumphouse.rows.Batch;
import pumphouse.runtime.files.FileRun;
import pumphouse.runtime.files.RunSettings;
import pumphouse.runtime.server.SourceReader;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.Located;

/** What {@link FileRun} is for files, for raw archives: it gives the rows that a server gave, and then closes every window. */
public final class ArchiveRun {
    private ArchiveRun() {}

    /**
     * Runs {@code plan} to the end of the archives.
     *
     * @param archives the files for each source that has any, by its exact name. A source that has none shares those of
     *     one that reads the same durable stream
     * @param warnings is told of an archive that lacks files
     */
    public static FileRun.Totals run(
            Plan plan,
            Map<String, List<Path>> archives,
            Map<String, Batch> references,
            RunSettings settings,
            Output output,
            Consumer<String> warnings)
            throws IOException {
        try (ArchiveReplay replay = new ArchiveReplay(plan, settings.preprocessors())) {
            Set<String> fed = new HashSet<>(archives.keySet());
            List<Source> sources = plan.sources().stream()
                    .map(source -> settings.wholeSources().contains(source.name()) ? source.readingAll() : source)
                    .toList();
            for (Source owner : sources) {
                List<Path> files = archives.get(owner.name());
                if (files != null) {
                    ArchiveReader archive = replay.open(files);
                    archive.lastGap()
                            .ifPresent(file -> warnings.accept("The archive lacks records before " + file + "."));
                    List<Source> readers = sources.stream()
                            .filter(other -> other.equals(owner)
                                    || (!fed.contains(other.name())
                                            && streamOf(other).equals(streamOf(owner))))
                            .toList();
                    readers.forEach(reader -> fed.add(reader.name()));
                    replay.add(archive, entry -> true, sources.indexOf(owner), readers);
                }
            }
            ArchiveReader.Entry first = replay.peek();
            long start = settings.start().orElse(first == null ? RunSettings.DEFAULT_START : first.logTime());
            Set<String> partlyDecoded = sources.stream()
                    .filter(SourceReader::decodesPartly)
                    .map(Source::name)
                    .collect(Collectors.toSet());
            Dataflow dataflow =
                    new Dataflow(plan, new Setup(start, references, Map.of(), Set.of(), partlyDecoded, 1), output);
            replay.advance(dataflow, entry -> true);
            dataflow.finish();
            return new FileRun.Totals(replay.records(), dataflow.errorCount(), dataflow.lateCount(), Map.of());
        }
    }

    /** A run does not know a server's variables, so streams are told apart by their names as they are written. */
    private static String streamOf(Source source) {
        return source.layout()
                .options()
                .find(CommonOptions.STREAM.name())
                .filter(given -> ArchiveReplay.readsStreamItself(source))
                .map(Located::value)
                .orElse(source.name());
    }
}
