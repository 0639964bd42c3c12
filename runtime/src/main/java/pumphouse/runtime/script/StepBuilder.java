package pumphouse.runtime.script;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Step;
import pumphouse.formats.Decoded;
import pumphouse.rows.BatchBuilder;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Source;

/** Collects decoded records, one by one, into a step. */
final class StepBuilder {
    private static final Schema ENVELOPE = Schema.of(
            new Field("SHARD_ID", SqlType.VARCHAR),
            new Field("PARTITION_KEY", SqlType.VARCHAR),
            new Field("SEQUENCE_NUMBER", SqlType.VARCHAR));

    private final Map<String, SourcePart> parts = new LinkedHashMap<>();
    private final LongStream.Builder logTimes = LongStream.builder();
    private int size;

    void add(LoggedRecord record, long sequenceNumber, Decoded decoded) {
        SourcePart part = parts.computeIfAbsent(record.source().name(), name -> new SourcePart(record.source()));
        Deque<Decoded.BadRecord> bad = new ArrayDeque<>(decoded.badRecords());
        for (int row = 0; row < decoded.rows().size() || !bad.isEmpty(); ) {
            if (!bad.isEmpty() && bad.getFirst().rowsBefore() == row) {
                part.addBad(bad.removeFirst(), size++);
            } else {
                part.addRow(decoded, row++, size++);
                part.shards.add(record.shard());
                part.envelope.add(
                        String.format(Locale.ROOT, "shardId-%012d", record.shard()),
                        record.key(),
                        Long.toString(sequenceNumber));
            }
            logTimes.add(record.time());
        }
    }

    Step build() {
        return new Step(
                size,
                logTimes.build().toArray(),
                parts.values().stream().map(SourcePart::build).toList());
    }

    /** What one source brings to the step. */
    private static final class SourcePart implements Decoded.Origins {
        final String name;
        final BatchBuilder rows;
        final BatchBuilder envelope = new BatchBuilder(ENVELOPE, 0);
        final IntStream.Builder positions = IntStream.builder();
        final IntStream.Builder badPositions = IntStream.builder();
        final IntStream.Builder shards = IntStream.builder();
        final List<Decoded.BadRecord> bad = new ArrayList<>();
        final List<Origin> origins = new ArrayList<>();

        private record Origin(Decoded.Origins within, int row) {}

        SourcePart(Source source) {
            name = source.name();
            rows = new BatchBuilder(source.layout().schema(), 0);
        }

        void addRow(Decoded decoded, int row, int position) {
            rows.addRange(decoded.rows(), row, row + 1);
            origins.add(new Origin(decoded.origins(), row));
            positions.add(position);
        }

        void addBad(Decoded.BadRecord record, int position) {
            bad.add(new Decoded.BadRecord(rows.size(), record.kind(), record.message(), record.bytes()));
            badPositions.add(position);
        }

        Step.Arrivals build() {
            return new Step.Arrivals(
                    name,
                    new Decoded(rows.build(), bad, this),
                    positions.build().toArray(),
                    badPositions.build().toArray(),
                    shards.build().toArray(),
                    envelope.build());
        }

        @Override
        public byte @Nullable [] record(int row) {
            return origins.get(row).within().record(origins.get(row).row());
        }

        @Override
        public String place(int row) {
            return origins.get(row).within().place(origins.get(row).row());
        }
    }
}
