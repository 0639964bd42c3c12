package pumphouse.runtime.files;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.formats.Decoded;
import pumphouse.formats.InputReader;
import pumphouse.runtime.arrival.Block;
import pumphouse.sql.plan.RecordLayout;

/** Decodes inputs one after another, opening each only when its turn comes. */
final class InputChain implements OpenRecords {
    private final Iterator<Input> inputs;
    private final RecordLayout layout;
    private final Set<Integer> fields;
    private final int threads;
    private @Nullable InputReader reader;

    InputChain(List<Input> inputs, RecordLayout layout, Set<Integer> fields, int threads) {
        this.inputs = inputs.iterator();
        this.layout = layout;
        this.fields = fields;
        this.threads = threads;
    }

    @Override
    public @Nullable Decoded next() throws IOException {
        while (reader != null || inputs.hasNext()) {
            if (reader == null) {
                Input input = inputs.next();
                reader = InputReader.open(input.name(), input.opener().open(), layout, fields, threads);
            }
            Decoded decoded = reader.next();
            if (decoded == null) {
                close();
            } else if (Block.positionsOf(decoded) > 0) {
                return decoded;
            }
        }
        return null;
    }

    @Override
    public void release() {
        if (reader != null) {
            reader.release();
        }
    }

    @Override
    public void close() throws IOException {
        InputReader open = reader;
        reader = null;
        if (open != null) {
            open.close();
        }
    }
}
