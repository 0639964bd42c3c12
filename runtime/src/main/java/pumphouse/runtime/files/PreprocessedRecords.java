package pumphouse.runtime.files;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.Incoming;
import pumphouse.formats.Cut;
import pumphouse.formats.Decoded;
import pumphouse.formats.RecordCutter;
import pumphouse.formats.RecordDecoder;
import pumphouse.formats.input.Mark;
import pumphouse.rows.Batch;
import pumphouse.rows.RowException;
import pumphouse.runtime.arrival.Block;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordLayout;

/** Passes the records of inputs through a source's function, and decodes the answers. */
final class PreprocessedRecords implements OpenRecords {
    private final Iterator<Input> inputs;
    private final Preprocessors.Function function;
    private final RecordLayout layout;
    private final RecordDecoder decoder;
    private final Deque<Decoded> ready = new ArrayDeque<>();
    private @Nullable RecordCutter originals;

    /** It closes {@code function}. */
    PreprocessedRecords(List<Input> inputs, Preprocessors.Function function, RecordLayout layout, Set<Integer> fields) {
        this.inputs = inputs.iterator();
        this.function = function;
        this.layout = layout;
        decoder = RecordDecoder.of(layout, fields);
    }

    @Override
    public @Nullable Decoded next() throws IOException {
        while (ready.isEmpty() && (originals != null || inputs.hasNext())) {
            RecordCutter open = originals != null ? originals : cut(inputs.next(), layout.options());
            originals = open;
            List<RecordCutter.Piece> records = open.next();
            if (records == null) {
                originals = null;
                open.close();
            } else {
                decode(
                        function.apply(incoming(records)),
                        index -> records.get(index).place());
            }
        }
        return ready.poll();
    }

    /** The source's format is that of the answers, so an input is cut by its looks alone. */
    static RecordCutter cut(Input input, Options source) throws IOException {
        return RecordCutter.open(input.name(), input.opener().open(), Cut.untouched(source.owner()), Mark.START, true);
    }

    /** A piece that could not be read is among them, for the function to judge. */
    static List<Incoming> incoming(List<RecordCutter.Piece> pieces) {
        return pieces.stream().map(piece -> Incoming.of(0, "", piece.data())).toList();
    }

    private void decode(List<Optional<Incoming>> outcomes, IntFunction<String> places) {
        List<byte[]> answers = new ArrayList<>();
        List<String> answerPlaces = new ArrayList<>();
        for (int index = 0; index < outcomes.size(); index++) {
            Incoming outcome = outcomes.get(index).orElse(null);
            if (outcome != null && outcome.use() == Incoming.Use.PROCESSED) {
                answers.add(outcome.data());
                answerPlaces.add(places.apply(index));
            } else if (outcome != null) {
                decodeAnswers(answers, answerPlaces);
                ready.add(rejection(outcome, places.apply(index)));
            }
        }
        decodeAnswers(answers, answerPlaces);
    }

    /** Empties both lists. */
    private void decodeAnswers(List<byte[]> answers, List<String> places) {
        Decoded rows = decoder.decode(answers, List.copyOf(places)::get).records();
        if (Block.positionsOf(rows) > 0) {
            ready.add(rows);
        }
        answers.clear();
        places.clear();
    }

    private Decoded rejection(Incoming record, String place) {
        Decoded.BadRecord bad =
                new Decoded.BadRecord(0, RowException.Kind.PARSE, place + ": " + record.problem(), record.data());
        return new Decoded(Batch.empty(layout.schema()), List.of(bad), new Decoded.Origins() {
            @Override
            public byte[] record(int row) {
                return record.data();
            }

            @Override
            public String place(int row) {
                return place;
            }
        });
    }

    @Override
    public void close() throws IOException {
        try (function) {
            if (originals != null) {
                originals.close();
            }
        }
    }
}
