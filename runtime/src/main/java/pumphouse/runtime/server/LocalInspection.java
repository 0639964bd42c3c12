package pumphouse.runtime.server;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import pumphouse.log.Log;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamInfo;
import pumphouse.rows.Batch;
import pumphouse.runtime.watch.WatchedOutput;
import pumphouse.sql.plan.StreamDefinition;

/** A look into an application that this process runs. */
final class LocalInspection extends Inspection {
    private final Log log;
    private final Deployed application;

    LocalInspection(Log log, Deployed application) {
        super(log, application.compilation());
        this.log = log;
        this.application = application;
    }

    @Override
    public Optional<WatchedOutput> output() {
        return application
                .lastWorker()
                .flatMap(worker -> worker.probe().output())
                .or(() -> plan().map(plan -> new WatchedOutput(plan, (stream, rows, rowtimes) -> {})));
    }

    @Override
    public CompletableFuture<Map<StreamDefinition, Batch>> firing() {
        return application
                .activeWorker()
                .filter(worker -> worker.progress().state() == ApplicationStatus.State.RUNNING)
                .map(worker -> worker.probe().firing())
                .orElse(CompletableFuture.completedFuture(Map.of()));
    }

    @Override
    public Function<LogRecord, Replayability> replayability() {
        String name = application.stored().name();
        long since =
                log.stream(Registry.controlStream(name)).map(StreamInfo::id).orElse(Long.MAX_VALUE);
        long cursor = log.value(ErrorReplays.cursorKey(name))
                .map(stored -> ByteBuffer.wrap(stored).getLong())
                .orElse(since);
        return error -> error.position() <= since
                        || ReplayedError.originOf(error.partitionKey()).isEmpty()
                ? Replayability.IMPOSSIBLE
                : error.position() <= cursor ? Replayability.DONE : Replayability.PENDING;
    }
}
