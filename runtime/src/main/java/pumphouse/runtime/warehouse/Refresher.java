package pumphouse.runtime.warehouse;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import pumphouse.log.StreamLog;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.redshift.Translation;
import pumphouse.sql.text.SqlText;

/**
 * Runs each view's application for as long as the view has AUTO REFRESH, or some REFRESH waits for it. Only the
 * methods that wait may be called without the warehouse's lock.
 */
final class Refresher {
    private static final Duration BETWEEN_HEALTH_CHECKS = Duration.ofMillis(500);

    private final StreamLog log;
    private final ApplicationControl applications;

    /** An application's name, once for each REFRESH that is under way. */
    private final List<String> awaited = new ArrayList<>();

    /** A REFRESH that is under way. It is done when {@code level} is. */
    record Refresh(StoredView view, CompletableFuture<Void> level) {}

    Refresher(StreamLog log, ApplicationControl applications) {
        this.log = log;
        this.applications = applications;
    }

    /** The view's application, for a refresh that begins now. */
    Deployment deployment(StoredView view, List<SqlText> texts) {
        byte[] row = ("{\"began\": " + log.now() + "}").getBytes(StandardCharsets.UTF_8);
        Map<String, Deployment.File> files = view.readsRefreshTime()
                ? Map.of(Translation.REFRESH_TABLE, new Deployment.File("refresh.json", row))
                : Map.of();
        return new Deployment(view.application(), texts, files, null, null);
    }

    void start(StoredView view) {
        if (view.readsRefreshTime() && isStopped(view)) {
            applications.deploy(deployment(view, applications.texts(view.application())));
        }
        applications.start(view.application());
    }

    void stopUnlessNeeded(StoredView view) {
        if (!view.autoRefresh() && !awaited.contains(view.application()) && !isStopped(view)) {
            applications.stop(view.application());
        }
    }

    /** {@link #end} must follow. */
    Refresh begin(StoredView view) {
        start(view);
        CompletableFuture<Void> level = applications.caughtUp(view.application());
        awaited.add(view.application());
        return new Refresh(view, level);
    }

    /** Waits until the application has taken the records that came before the REFRESH. */
    void await(Refresh refresh) {
        await(refresh.view, refresh.level);
        if (isStopped(refresh.view)) {
            throw notCurrent(refresh.view, "its application was stopped or dropped");
        }
    }

    void end(Refresh refresh) {
        awaited.remove(refresh.view.application());
    }

    /** Waits until queries see all that the application has made. If that is stopped, the view then stands still. */
    void awaitStore(StoredView view) {
        await(view, applications.tablesCurrent(view.application()));
    }

    /** Gives up if the application or the store is failing, since the wait may then have no end. */
    private void await(StoredView view, CompletableFuture<Void> progress) {
        for (boolean done = false; !done; ) {
            try {
                progress.get(BETWEEN_HEALTH_CHECKS.toMillis(), TimeUnit.MILLISECONDS);
                done = true;
            } catch (TimeoutException stillBehind) {
                // Time to look at its health.
            } catch (ExecutionException failure) {
                throw notCurrent(view, String.valueOf(failure.getCause()));
            } catch (InterruptedException cancelled) {
                throw new WarehouseException(
                        Condition.QUERY_CANCELED, "The wait for the view was cancelled", null, null);
            }
            applications.status(view.application()).flatMap(Refresher::problem).ifPresent(problem -> {
                throw notCurrent(view, problem);
            });
        }
    }

    private static Optional<String> problem(ApplicationStatus status) {
        return Optional.ofNullable(status.problem())
                .or(() -> Optional.ofNullable(status.tables()).map(ApplicationStatus.Tables::problem));
    }

    private static WarehouseException notCurrent(StoredView view, String reason) {
        return new WarehouseException(
                Condition.OBJECT_NOT_IN_PREREQUISITE_STATE,
                "The view %s is not up to date: %s".formatted(view.name(), reason),
                "See pumphouse status " + view.application() + ".",
                null);
    }

    private boolean isStopped(StoredView view) {
        return applications
                .status(view.application())
                .map(status -> status.state() == ApplicationStatus.State.STOPPED)
                .orElse(true);
    }
}
