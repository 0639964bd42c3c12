package pumphouse.runtime.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import pumphouse.log.StreamLog;
import pumphouse.runtime.connect.ConnectorStatus;
import pumphouse.runtime.server.ApplicationStatus;

/**
 * What an application's {@link Steward} has last seen, as a value of the log, so that every server can give its status with
 * no request to anyone.
 *
 * @param job the id of the job that it is about, or empty
 * @param state of that job
 * @param progress its last marker, if there is one
 * @param tables null until this generation's are shown, or that has failed
 */
record Report(
        int version,
        long generation,
        String job,
        long madeAt,
        ApplicationStatus.State state,
        @Nullable String problem,
        @Nullable Progress progress,
        List<ConnectorStatus> connectors,
        ApplicationStatus.@Nullable Tables tables) {
    static final int FORMAT_VERSION = 1;
    static final Duration INTERVAL = Duration.ofSeconds(1);
    static final String KEYS = "report/";

    static Optional<Report> find(StreamLog log, String application) {
        return log.value(KEYS + application)
                .map(stored -> VersionedJson.read(stored, Report.class, FORMAT_VERSION, "An application's status"));
    }
}
