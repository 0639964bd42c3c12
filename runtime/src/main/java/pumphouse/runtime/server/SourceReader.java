package pumphouse.runtime.server;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import pumphouse.connectors.Incoming;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Fault;
import pumphouse.engine.Step;
import pumphouse.formats.Decoded;
import pumphouse.formats.Layouts;
import pumphouse.formats.RecordDecoder;
import pumphouse.log.LogRecord;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.StreamInfo;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.runtime.connect.Inbound;

/** Picks one source's records out of a run of the log, and decodes them. Confined to one thread. */
final class SourceReader {
    private static final Schema ENVELOPE = Schema.of(
            new Field("SHARD_ID", SqlType.VARCHAR),
            new Field("PARTITION_KEY", SqlType.VARCHAR),
            new Field("SEQUENCE_NUMBER", SqlType.VARCHAR));

    private final Intake intake;
    private final StreamInfo stream;
    private final long startAfter;
    private final RecordDecoder decoder;
    private final boolean unpacks;

    /**
     * What the source makes of a run. An <em>entry</em> is a row or a bad record, and takes one position in the step.
     *
     * @param places for each of {@code records}, the index in the run of the record that it is or was packed in
     */
    record Taken(List<LogRecord> records, int[] places, RecordDecoder.Result decoded) {
        /** Adds to {@code counts} the entries of each record of the run. */
        void countEntries(int[] counts) {
            for (int index = 0; index < records.size(); index++) {
                counts[places[index]] += decoded.entries()[index];
            }
        }
    }

    SourceReader(Intake intake, StreamInfo stream, long startAfter) {
        this.intake = intake;
        this.stream = stream;
        this.startAfter = startAfter;
        decoder = RecordDecoder.of(intake.source().layout(), intake.wantedFields());
        unpacks = !Layouts.isRaw(intake.source().layout());
    }

    Intake intake() {
        return intake;
    }

    StreamInfo stream() {
        return stream;
    }

    Taken take(List<LogRecord> run) {
        List<LogRecord> records = new ArrayList<>(run.size());
        IntArrayList places = new IntArrayList(run.size());
        for (int place = 0; place < run.size(); place++) {
            LogRecord stored = run.get(place);
            if (takes(stored)) {
                LogRecord record = intake.supply() == null ? stored : Inbound.unframed(stored);
                if (unpacks && KplAggregates.mayBeAggregate(record.data())) {
                    records.addAll(KplAggregates.unpack(record));
                } else {
                    records.add(record);
                }
                while (places.size() < records.size()) {
                    places.add(place);
                }
            }
        }
        String origin = intake.durableStream().orElse(intake.source().name());
        return decode(records, places.buffer, index -> origin + " record " + SequenceNumbers.of(records.get(index)));
    }

    /** Whether {@code record} is its connector's, and is a report or was rejected: see {@link #obey}. */
    boolean isTold(LogRecord record) {
        if (intake.supply() == null || record.stream() != stream.id()) {
            return false;
        }
        Incoming.Use use = Inbound.useOf(record);
        return use == null || use == Incoming.Use.REJECTED;
    }

    void obey(LogRecord record, Dataflow dataflow) {
        String source = intake.source().name();
        if (Inbound.useOf(record) == null) {
            Inbound.Report report = Inbound.reportOf(record);
            dataflow.report(record.logTime(), source, report.partitions(), report.caughtUp());
        } else if (record.position() > startAfter) {
            String problem = Inbound.unframed(record).partitionKey();
            dataflow.report(record.logTime(), new Fault(source, true, problem, record.logTime(), record.data()));
        }
    }

    /** Takes one record that failed before, as a run of its own. */
    Taken takeAgain(LogRecord record) {
        return decode(List.of(record), new int[1], index -> "a replayed record");
    }

    /** Gives each entry the next free position of its record, from {@code nextPositions}, which it moves on. */
    Step.Arrivals place(Taken taken, int[] nextPositions) {
        Decoded decoded = taken.decoded.records();
        List<Decoded.BadRecord> bad = decoded.badRecords();
        int[] positions = new int[decoded.rows().size()];
        int[] badPositions = new int[bad.size()];
        int[] shards = new int[positions.length];
        BatchBuilder envelope = intake.needsEnvelope() ? new BatchBuilder(ENVELOPE, positions.length) : null;
        int row = 0;
        int badSeen = 0;
        for (int index = 0; index < taken.records.size(); index++) {
            LogRecord record = taken.records.get(index);
            for (int left = taken.decoded.entries()[index]; left > 0; left--) {
                int position = nextPositions[taken.places[index]]++;
                if (badSeen < bad.size() && bad.get(badSeen).rowsBefore() == row) {
                    badPositions[badSeen++] = position;
                    continue;
                }
                shards[row] = intake.share().numberOf(record.shard());
                positions[row++] = position;
                if (envelope != null) {
                    envelope.add(
                            SequenceNumbers.shardId(record.shard()), record.partitionKey(), SequenceNumbers.of(record));
                }
            }
        }
        return new Step.Arrivals(
                intake.source().name(),
                decoded,
                positions,
                badPositions,
                shards,
                envelope == null ? null : envelope.build());
    }

    private boolean takes(LogRecord record) {
        return record.stream() == stream.id()
                && record.position() > startAfter
                && (intake.supply() == null ? intake.share().takes(record.shard()) : Inbound.isInput(record));
    }

    private Taken decode(List<LogRecord> records, int[] places, IntFunction<String> placeNames) {
        List<byte[]> payloads = new ArrayList<>(records.size());
        for (LogRecord record : records) {
            payloads.add(record.data());
        }
        return new Taken(records, places, decoder.decode(payloads, placeNames));
    }
}
