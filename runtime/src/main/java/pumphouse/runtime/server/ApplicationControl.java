package pumphouse.runtime.server;

import java.io.Closeable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import pumphouse.connectors.StartPoint;
import pumphouse.log.LogException;
import pumphouse.log.StreamInfo;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.SqlText;
import pumphouse.store.StoreException;

/**
 * The deployed applications, whether this process runs them or Flink does. Any thread may call any method. Those that change
 * something block, and take turns.
 *
 * <p>SQL that is wrong is a {@code SqlException}, a file that cannot be read an {@code InputException}, a request that does
 * not fit an {@link ApplicationException}, a failing log a {@link LogException}, and a failing store a
 * {@link StoreException}.
 */
public interface ApplicationControl extends Closeable {
    /** What {@link #deploy} would do. It changes nothing. */
    DeployReport check(Deployment deployment);

    /**
     * Deploys a new application, or a new version of one, and makes the durable streams that it needs. A new one starts at
     * once; one that was stopped stays stopped.
     */
    DeployReport deploy(Deployment deployment);

    /** As {@link #deploy}, but the application takes no record until it is started. */
    void deployStopped(Deployment deployment);

    /** Whether this very SQL, with these very tables, is deployed already. */
    boolean isInForce(Deployment deployment);

    /** How the first source that decodes the records of {@code stream} does so. */
    Optional<RecordLayout> layoutOf(String stream);

    /** Starts a stopped application from where it had come. */
    void start(String name);

    /** Sets how much memory the application's state may take, for good. One that has paused at a lower limit goes on. */
    default void limitState(String name, long bytes) {
        throw new ApplicationException(
                ApplicationException.Reason.INVALID, "Only an application that runs in the server has a state limit");
    }

    /** Stops an application. Its windows stay open, and the log keeps its input until it has been read. */
    void stop(String name);

    /** As {@link #drop(String, boolean)}, but refused if it would lose stored rows. */
    void drop(String name);

    /** Removes an application, its state and its tables. The streams that it wrote stay. */
    void drop(String name, boolean discard);

    /**
     * Moves an application in its input. Going forward skips records and keeps its state. Going back starts it afresh from
     * there, so it emits again.
     */
    void seek(String name, StartPoint to);

    /** Moves one sink to the rows that were emitted from {@code to} on, skipping its backlog or delivering rows again. */
    void seekSink(String name, String sink, StartPoint to);

    /** Puts back, once, each row of the application's {@code error_stream} that can be. */
    ReplayReport replayErrors(String name);

    /** Deletes a durable stream, unless an application reads or writes it. */
    void deleteStream(StreamInfo stream);

    /** By name. */
    List<ApplicationStatus> statuses();

    Optional<ApplicationStatus> status(String name);

    /** Empty if there is no such application, or if it runs in another process. */
    default Optional<Inspection> inspect(String name) {
        return Optional.empty();
    }

    /** The SQL that was deployed. */
    List<SqlText> texts(String name);

    /** The log's time when it was first deployed. */
    long firstDeployed(String name);

    /** Completes once the output of all that is in the log now has been committed, or the application is stopped or paused. */
    CompletableFuture<Void> caughtUp(String name);

    /** As {@link #caughtUp}, and then waits until the application's tables show that output, however long the store is down. */
    CompletableFuture<Void> tablesCurrent(String name);

    /** Writes a copy of the data folder while all goes on. The store is copied first, so that the log can bring it level. */
    void backup(Path target);

    @Override
    void close();
}
