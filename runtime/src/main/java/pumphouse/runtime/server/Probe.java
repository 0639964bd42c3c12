package pumphouse.runtime.server;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Batch;
import pumphouse.runtime.watch.WatchedOutput;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.StreamDefinition;

/** Lets other threads look into a running application. Its own thread answers them, between two steps. */
final class Probe {
    private final Plan plan;
    private final Runnable wake;

    /** Everybody who asks before the next answer shares it. */
    private final AtomicReference<@Nullable CompletableFuture<Map<StreamDefinition, Batch>>> asked =
            new AtomicReference<>();

    private volatile @Nullable WatchedOutput output;

    Probe(Plan plan, Runnable wake) {
        this.plan = plan;
        this.wake = wake;
    }

    /** Empty until the application has recovered. */
    Optional<WatchedOutput> output() {
        return Optional.ofNullable(output);
    }

    /** As {@link Inspection#firing}. */
    CompletableFuture<Map<StreamDefinition, Batch>> firing() {
        if (alerts().findAny().isEmpty()) {
            return CompletableFuture.completedFuture(Map.of());
        }
        CompletableFuture<Map<StreamDefinition, Batch>> mine = new CompletableFuture<>();
        CompletableFuture<Map<StreamDefinition, Batch>> earlier = asked.compareAndExchange(null, mine);
        wake.run();
        return Objects.requireNonNullElse(earlier, mine);
    }

    /** For the application's thread. */
    void answer(Runner runner) {
        output = runner.watched();
        CompletableFuture<Map<StreamDefinition, Batch>> question = asked.getAndSet(null);
        if (question != null) {
            Map<StreamDefinition, Batch> firing = new LinkedHashMap<>();
            alerts().forEach(alert -> firing.put(alert, runner.feed().dataflow().firing(alert)));
            question.complete(firing);
        }
    }

    private Stream<StreamDefinition> alerts() {
        return plan.streams().stream().filter(StreamDefinition::isAlert);
    }
}
