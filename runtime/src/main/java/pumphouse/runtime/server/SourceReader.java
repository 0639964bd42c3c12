package pumphouse.runtime.server;

import com.carrotsearch.hppc.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import pumphouse.connectors.Connectors;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.ShardShare;
import pumphouse.connectors.SourceConnector;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Fault;
import pumphouse.engine.Step;
import pumphouse.formats.Decoded;
import pumphouse.formats.Layouts;
import pumphouse.formats.Portion;
import pumphouse.formats.RecordDecoder;
import pumphouse.log.LogRecord;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.StreamInfo;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.runtime.connect.Inbound;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;

/** Picks one source's records out of a run of the log, and decodes them. Confined to one thread. */
public final class SourceReader {
    private static final Schema ENVELOPE = Schema.of(
            new Field("SHARD_ID", SqlType.VARCHAR),
            new Field("PARTITION_KEY", SqlType.VARCHAR),
            new Field("SEQUENCE_NUMBER", SqlType.VARCHAR));

    private final Source source;
    private final Scope scope;
    private final boolean needsEnvelope;
    private final RecordDecoder decoder;
    private final boolean unpacks;
    private final boolean keysArePlaces;

    /**
     * Which records are the source's.
     *
     * @param origin what messages call their stream
     * @param framed whether a connector has written them: see {@link Inbound}
     * @param started whether a record is past the source's start
     */
    public record Scope(long stream, String origin, ShardShare share, boolean framed, Predicate<LogRecord> started) {}

    /** Is told what a connector has to say besides its records. */
    public interface Listener {
        void report(String source, Inbound.Report report);

        void report(Fault fault);
    }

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

    public SourceReader(Source source, Plan plan, Scope scope) {
        this(source, Intake.needsEnvelope(source, plan), scope);
    }

    SourceReader(Intake intake, StreamInfo stream, long startAfter) {
        this(
                intake.source(),
                intake.needsEnvelope(),
                new Scope(
                        stream.id(),
                        intake.durableStream().orElse(intake.source().name()),
                        intake.share(),
                        intake.supply() != null,
                        record -> record.position() > startAfter));
    }

    private SourceReader(Source source, boolean needsEnvelope, Scope scope) {
        this.source = source;
        this.scope = scope;
        this.needsEnvelope = needsEnvelope;
        decoder = RecordDecoder.of(source.layout(), Intake.wantedFields(source));
        keysArePlaces = scope.framed
                && Connectors.of(source).filter(SourceConnector::keysArePlaces).isPresent();
        unpacks = !Layouts.isRaw(source.layout());
    }

    public static boolean decodesPartly(Source source) {
        return Intake.wantedFields(source).size() < source.layout().fields().size();
    }

    /** What {@code readers} make of a run. The number of positions that each record takes is added to {@code entries}. */
    public static Step step(List<LogRecord> run, List<SourceReader> readers, int[] entries) {
        List<Taken> taken = readers.stream().map(reader -> reader.take(run)).toList();
        taken.forEach(share -> share.countEntries(entries));
        return LogFeed.step(run, readers, taken);
    }

    /** What a message calls a record. */
    public static String place(String origin, String sequenceNumber) {
        return origin + " record " + sequenceNumber;
    }

    long stream() {
        return scope.stream;
    }

    Source source() {
        return source;
    }

    Taken take(List<LogRecord> run) {
        List<LogRecord> records = new ArrayList<>(run.size());
        IntArrayList places = new IntArrayList(run.size());
        for (int place = 0; place < run.size(); place++) {
            LogRecord stored = run.get(place);
            if (takes(stored)) {
                LogRecord record = scope.framed ? Inbound.unframed(stored) : stored;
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
        return decode(
                records,
                places.buffer,
                index -> keysArePlaces
                        ? records.get(index).partitionKey()
                        : place(scope.origin, SequenceNumbers.of(records.get(index))));
    }

    /** Whether {@code record} is its connector's, and is a report or was rejected: see {@link #obey}. */
    public boolean isTold(LogRecord record) {
        if (!scope.framed || record.stream() != scope.stream) {
            return false;
        }
        Incoming.Use use = Inbound.useOf(record);
        return use == null || use == Incoming.Use.REJECTED;
    }

    public void obey(LogRecord record, Listener listener) {
        if (Inbound.useOf(record) == null) {
            listener.report(source.name(), Inbound.reportOf(record));
        } else if (scope.started.test(record)) {
            String problem = Inbound.unframed(record).partitionKey();
            listener.report(new Fault(source.name(), true, problem, record.logTime(), record.data()));
        }
    }

    void obey(LogRecord record, Dataflow dataflow) {
        obey(record, new Listener() {
            @Override
            public void report(String name, Inbound.Report report) {
                dataflow.report(record.logTime(), name, report.partitions(), report.caughtUp());
            }

            @Override
            public void report(Fault fault) {
                dataflow.report(record.logTime(), fault);
            }
        });
    }

    /** Takes the part of a record that failed before, as a run of its own. */
    Taken takeAgain(LogRecord record, Portion portion) {
        return new Taken(List.of(record), new int[1], decoder.decode(record.data(), portion, "a replayed record"));
    }

    /** Gives each entry the next free position of its record, from {@code nextPositions}, which it moves on. */
    Step.Arrivals place(Taken taken, int[] nextPositions) {
        Decoded decoded = taken.decoded.records();
        List<Decoded.BadRecord> bad = decoded.badRecords();
        int[] positions = new int[decoded.rows().size()];
        int[] badPositions = new int[bad.size()];
        int[] shards = new int[positions.length];
        BatchBuilder envelope = needsEnvelope ? new BatchBuilder(ENVELOPE, positions.length) : null;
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
                shards[row] = scope.share.numberOf(record.shard());
                positions[row++] = position;
                if (envelope != null) {
                    envelope.add(
                            SequenceNumbers.shardId(record.shard()), record.partitionKey(), SequenceNumbers.of(record));
                }
            }
        }
        return new Step.Arrivals(
                source.name(), decoded, positions, badPositions, shards, envelope == null ? null : envelope.build());
    }

    private boolean takes(LogRecord record) {
        return record.stream() == scope.stream
                && scope.started.test(record)
                && (scope.framed ? Inbound.isInput(record) : scope.share.takes(record.shard()));
    }

    private Taken decode(List<LogRecord> records, int[] places, IntFunction<String> placeNames) {
        List<byte[]> payloads = new ArrayList<>(records.size());
        for (LogRecord record : records) {
            payloads.add(record.data());
        }
        return new Taken(records, places, decoder.decode(payloads, placeNames));
    }
}
