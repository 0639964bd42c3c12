package pumphouse.runtime.server;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import pumphouse.connectors.StartPoint;
import pumphouse.log.StreamInfo;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/**
 * How one source takes records from a durable stream.
 *
 * @param share which of {@code shares} parallel sources this is, from 0: it takes the shards with that remainder
 * @param needsEnvelope whether some pump reads a record's shard, key or sequence number
 */
record Intake(
        Source source,
        String stream,
        StartPoint start,
        int share,
        int shares,
        Set<Integer> wantedFields,
        boolean needsEnvelope) {
    private static final Pattern SHARE = Pattern.compile("([1-9]\\d{0,2})/([1-9]\\d{0,2})");

    static Intake of(Source source, Plan plan, Host host) {
        Options options = source.layout().options();
        StreamNames.otherConnector(options).ifPresent(connector -> {
            throw StreamNames.unavailable(connector);
        });
        StartPoint start = options.find("start")
                .map(option -> StartPoint.parse(option.value())
                        .orElseThrow(() -> invalid(option, "Write " + StartPoint.FORMS + ".")))
                .orElse(StartPoint.EARLIEST);
        Located share = options.find("shard_share").orElse(new Located("1/1", options.owner()));
        Matcher parts = SHARE.matcher(share.value());
        if (!parts.matches() || Integer.parseInt(parts.group(1)) > Integer.parseInt(parts.group(2))) {
            throw invalid(share, "Write it as '2/3', for the second of three sources.");
        }
        boolean needsEnvelope = plan.streams().stream()
                .flatMap(stream -> stream.pumps().stream())
                .flatMap(pump -> pump.query().scans())
                .anyMatch(scan ->
                        scan.stream().equals(source.name()) && !scan.metadata().isEmpty());
        return new Intake(
                source,
                StreamNames.of(options, host),
                start,
                Integer.parseInt(parts.group(1)) - 1,
                Integer.parseInt(parts.group(2)),
                wantedFields(source),
                needsEnvelope);
    }

    /** The same for another version of its source, which reads other fields. */
    Intake reading(Source other) {
        return new Intake(other, stream, start, share, shares, wantedFields(other), needsEnvelope);
    }

    boolean isPartlyDecoded() {
        return wantedFields.size() < source.layout().fields().size();
    }

    int shardCountIn(StreamInfo info) {
        return Math.max(1, (info.shards().size() - share + shares - 1) / shares);
    }

    /** An error quotes either the whole row or the record. With computed columns only the row could be replayed. */
    private static Set<Integer> wantedFields(Source source) {
        int fields = source.layout().fields().size();
        return source.schema().size() == fields
                ? source.readFields()
                : IntStream.range(0, fields).boxed().collect(Collectors.toSet());
    }

    private static SqlException invalid(Located option, String hint) {
        return new SqlException(
                ErrorCode.INVALID_OPTION,
                option.span(),
                "'" + option.value() + "' is not a value of this option",
                hint);
    }
}
