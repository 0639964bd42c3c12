package pumphouse.runtime.server;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.CommonOptions;
import pumphouse.connectors.Settings;
import pumphouse.connectors.ShardShare;
import pumphouse.connectors.StartPoint;
import pumphouse.log.StreamInfo;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;

/**
 * How one source takes records from a stream of the log: a durable one, or the hidden one that its connector writes.
 *
 * @param needsEnvelope whether some pump reads a record's shard, key or sequence number
 * @param supply null if it reads a durable stream itself
 */
public record Intake(
        Source source,
        String stream,
        StartPoint start,
        ShardShare share,
        Set<Integer> wantedFields,
        boolean needsEnvelope,
        @Nullable Supply supply) {
    static Intake of(String application, Source source, Plan plan, Host host) {
        Options options = source.layout().options();
        Settings settings = new Settings(options, host);
        Supply supply = Supply.of(source, Supply.streamOf(application, source.name()), host)
                .orElse(null);
        return new Intake(
                source,
                supply != null ? supply.stream() : StreamNames.of(options, host),
                supply != null ? StartPoint.EARLIEST : settings.get(CommonOptions.SOURCE_START),
                supply != null ? ShardShare.ALL : settings.get(CommonOptions.SHARD_SHARE),
                wantedFields(source),
                needsEnvelope(source, plan),
                supply);
    }

    /** The durable stream that its records come from, whether or not they are preprocessed on the way. */
    Optional<String> durableStream() {
        return Optional.ofNullable(supply == null ? stream : supply.upstream());
    }

    /** The same for another version of its source, which reads other fields. */
    Intake reading(Source other) {
        return new Intake(other, stream, start, share, wantedFields(other), needsEnvelope, supply);
    }

    /** The same for records that no connector has brought. */
    Intake unsupplied() {
        return new Intake(source, stream, start, share, wantedFields, needsEnvelope, null);
    }

    boolean isPartlyDecoded() {
        return SourceReader.decodesPartly(source);
    }

    int shardCountIn(StreamInfo info) {
        return share.countAmong(info.shards().size());
    }

    static boolean needsEnvelope(Source source, Plan plan) {
        return plan.streams().stream()
                .flatMap(stream -> stream.pumps().stream())
                .flatMap(pump -> pump.query().scans())
                .anyMatch(scan ->
                        scan.stream().equals(source.name()) && !scan.metadata().isEmpty());
    }

    /** An error quotes either the whole row or the record. With computed columns only the row could be replayed. */
    static Set<Integer> wantedFields(Source source) {
        return source.schema().size() == source.layout().fields().size()
                ? source.readFields()
                : source.layout().allFields();
    }
}
