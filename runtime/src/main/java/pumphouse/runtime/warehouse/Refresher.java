package pumphouse.runtime.warehouse;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import pumphouse.log.Log;
import pumphouse.runtime.server.ApplicationStatus;
import pumphouse.runtime.server.Applications;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.redshift.Translation;
import pumphouse.sql.text.SqlText;

/**
 * Runs each view's application for as long as the view has AUTO REFRESH, or some REFRESH waits for it. Only {@link
 * #await} may be called without the warehouse's lock.
 */
final class Refresher {
    private static final Duration BETWEEN_HEALTH_CHECKS = Duration.ofMillis(500);

    private final Log log;
    private final Applications applications;

    /** An application's name, once for each REFRESH that is under way. */
    private final List<String> awaited = new ArrayList<>();

    /** A REFRESH that is under way. It is done when {@code level} is. */
    record Refresh(StoredView view, CompletableFuture<Void> level) {}

    Refresher(Log log, Applications applications) {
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

    /** Gives up if the application fails or stops, since it may then never catch up. */
    void await(Refresh refresh) throws InterruptedException {
        boolean done;
        do {
            try {
                refresh.level.get(BETWEEN_HEALTH_CHECKS.toMillis(), TimeUnit.MILLISECONDS);
                done = true;
            } catch (TimeoutException stillBehind) {
                done = false;
            } catch (ExecutionException failure) {
                throw new CompletionException(failure.getCause());
            }
            checkHealth(refresh.view);
        } while (!done);
    }

    void end(Refresh refresh) {
        awaited.remove(refresh.view.application());
    }

    private void checkHealth(StoredView view) {
        Optional<String> problem = isStopped(view)
                ? Optional.of("its application was stopped or dropped")
                : applications
                        .status(view.application())
                        .filter(status -> status.state() == ApplicationStatus.State.FAILING)
                        .map(ApplicationStatus::problem);
        if (problem.isPresent()) {
            throw new WarehouseException(
                    Condition.OBJECT_NOT_IN_PREREQUISITE_STATE,
                    "The view %s cannot be refreshed: %s".formatted(view.name(), problem.get()),
                    "See pumphouse status " + view.application() + ".",
                    null);
        }
    }

    private boolean isStopped(StoredView view) {
        return applications
                .status(view.application())
                .map(status -> status.state() == ApplicationStatus.State.STOPPED)
                .orElse(true);
    }
}
