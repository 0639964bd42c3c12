package pumphouse.runtime.script;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Setup;
import pumphouse.engine.Step;
import pumphouse.formats.Decoded;
import pumphouse.formats.RecordDecoder;
import pumphouse.runtime.files.RunSettings;
import pumphouse.sql.plan.RecordLayout;

/** Plays a case's actions against a dataflow, in one {@link Way}. */
final class Player {
    private final Fixture fixture;
    private final Way way;
    private final Transcript transcript;
    private final List<LoggedRecord> pending = new ArrayList<>();
    private Dataflow dataflow;
    private long clock = RunSettings.DEFAULT_START;
    private boolean heartbeatDue;
    private long sequenceNumber;
    private int restores;

    Player(Fixture fixture, Way way) {
        this.fixture = fixture;
        this.way = way;
        transcript = new Transcript(fixture.plan());
        dataflow = new Dataflow(fixture.plan(), fixture.setup(way.partitionsAfter(0)), transcript);
    }

    Transcript transcript() {
        return transcript;
    }

    /** Plays an action that is not an expectation. Its effects may wait for {@link #flush}. */
    void play(Action action) {
        if (action instanceof Action.Put put) {
            put(put);
            return;
        }
        if (action instanceof Action.Clock move && !move.outage()) {
            if (heartbeatDue) {
                flush();
            }
            clock = move.time();
            heartbeatDue = true;
            return;
        }
        flush();
        if (action instanceof Action.Clock outage) {
            clock = outage.time();
            dataflow.outage(clock);
            afterStep();
        } else if (action instanceof Action.Restart) {
            restart();
        } else if (action instanceof Action.End) {
            dataflow.finish();
        }
    }

    void flush() {
        processPending();
        if (heartbeatDue) {
            heartbeatDue = false;
            dataflow.heartbeat(clock);
            afterStep();
        }
    }

    /**
     * A record moves the log's time just as a heartbeat does, which lets one step span several times. Not so in event
     * time, where only a heartbeat shows that a shard is idle.
     */
    private void put(Action.Put put) {
        boolean eventTime = fixture.plan().sources().stream().anyMatch(source -> source.eventTime() != null);
        if (heartbeatDue && (way.stepSize == 1 || eventTime)) {
            flush();
        }
        for (LoggedRecord record : fixture.log(put, clock)) {
            pending.add(record);
            heartbeatDue = false;
            if (pending.size() == way.stepSize) {
                processPending();
            }
        }
    }

    private void processPending() {
        if (pending.isEmpty()) {
            return;
        }
        int split = pending.size() / way.threads;
        CompletableFuture<List<Decoded>> rest = CompletableFuture.supplyAsync(
                () -> decode(pending.subList(split, pending.size())),
                way.threads == 1 ? Runnable::run : task -> new Thread(task).start());
        List<Decoded> decoded = decode(pending.subList(0, split));
        decoded.addAll(rest.join());

        StepBuilder builder = new StepBuilder();
        for (int index = 0; index < pending.size(); index++) {
            builder.add(pending.get(index), sequenceNumber++, decoded.get(index));
        }
        long lastTime = pending.get(pending.size() - 1).time();
        pending.clear();
        Step step = builder.build();
        if (step.size() > 0) {
            dataflow.process(step);
        }
        // An empty record gives no row, but time has passed all the same.
        if (step.size() == 0 || step.logTimes()[step.size() - 1] < lastTime) {
            dataflow.heartbeat(lastTime);
        }
        afterStep();
    }

    private static List<Decoded> decode(List<LoggedRecord> records) {
        Map<String, RecordDecoder> decoders = new HashMap<>();
        List<Decoded> decoded = new ArrayList<>();
        for (LoggedRecord record : records) {
            RecordLayout layout = record.source().layout();
            decoded.add(record.decode(decoders.computeIfAbsent(
                    record.source().name(), name -> RecordDecoder.of(layout, layout.allFields()))));
        }
        return decoded;
    }

    private void afterStep() {
        if (way.restoresEachStep) {
            restart();
        }
    }

    private void restart() {
        Setup setup = fixture.setup(way.partitionsAfter(++restores));
        dataflow = Dataflow.restore(
                fixture.plan(), setup, transcript, dataflow.snapshot().toBytes());
    }
}
