package pumphouse.api.kinesis;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Members;
import pumphouse.api.streams.Attributes;
import pumphouse.log.StreamInfo;

/** What Kinesis keeps with a stream. All but the record size are only stored and described. */
final class Settings {
    static final Attributes FOLDER = Attributes.ROOT.folder("kinesis");
    static final String MODE = "mode";
    static final String KEY_ID = "key-id";
    static final String METRICS = "metrics";
    static final String RECORD_KIB = "record-kib";
    static final String WARM_THROUGHPUT = "warm-throughput";
    static final String ON_DEMAND = "ON_DEMAND";
    static final int LARGEST_RECORD_KIB = 10_240;

    private Settings() {}

    static boolean isOnDemand(StreamInfo stream) {
        return FOLDER.get(stream, MODE).equals(Optional.of(ON_DEMAND));
    }

    static Members modeDetails(StreamInfo stream) {
        return Members.of("StreamMode", isOnDemand(stream) ? ON_DEMAND : "PROVISIONED");
    }

    static int largestRecordKib(StreamInfo stream) {
        return FOLDER.get(stream, RECORD_KIB).map(Integer::parseInt).orElse(LARGEST_RECORD_KIB);
    }

    static List<String> metrics(StreamInfo stream) {
        return FOLDER.get(stream, METRICS)
                .map(names -> List.of(names.split(",", -1)))
                .orElse(List.of());
    }

    static @Nullable Members warmThroughput(StreamInfo stream) {
        return FOLDER.get(stream, WARM_THROUGHPUT)
                .map(Integer::valueOf)
                .map(rate -> Members.of("TargetMiBps", rate).with("CurrentMiBps", rate))
                .orElse(null);
    }

    /** Takes those of the mode, the record size and the warm throughput that {@code request} has. */
    static StreamInfo update(StreamInfo stream, Fields request) {
        Map<String, String> given = new HashMap<>();
        request.optionalStructure("StreamModeDetails").ifPresent(mode -> given.put(MODE, mode.text("StreamMode")));
        Map.of("MaxRecordSizeInKiB", RECORD_KIB, "WarmThroughputMiBps", WARM_THROUGHPUT)
                .forEach((member, key) -> {
                    if (request.has(member)) {
                        given.put(key, Integer.toString(request.integer(member)));
                    }
                });
        return FOLDER.setAll(stream, given);
    }
}
