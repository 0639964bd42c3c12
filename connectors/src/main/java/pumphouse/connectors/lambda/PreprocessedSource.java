package pumphouse.connectors.lambda;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.TryAgain;

/**
 * Gives each record of a source twice: as it was, for raw sinks, and as the function made it, for the application. A fetch
 * is held until the function has answered for all of it, so both are committed with the source's position.
 */
public final class PreprocessedSource implements RecordSource {
    private final RecordSource source;
    private final Preprocessor preprocessor;
    private @Nullable Fetched held;

    /** It closes both. */
    public PreprocessedSource(RecordSource source, Preprocessor preprocessor) {
        this.source = source;
        this.preprocessor = preprocessor;
    }

    @Override
    public Fetched fetch() throws Exception {
        Fetched fetched = held;
        if (fetched == null) {
            fetched = source.fetch();
            preprocessor.add(fetched.records());
            held = fetched;
        }
        List<Optional<Incoming>> outcomes;
        try {
            outcomes = preprocessor.finish();
        } catch (IOException failure) {
            throw new TryAgain(failure);
        }
        held = null;
        List<Incoming> both = new ArrayList<>();
        for (int index = 0; index < outcomes.size(); index++) {
            Incoming original = fetched.records().get(index);
            if (original.use() != Incoming.Use.REJECTED) {
                both.add(original.as(Incoming.Use.ORIGINAL, original.data()));
            }
            outcomes.get(index).ifPresent(both::add);
        }
        return fetched.withRecords(both);
    }

    @Override
    public void close() throws IOException {
        try (preprocessor) {
            source.close();
        }
    }
}
