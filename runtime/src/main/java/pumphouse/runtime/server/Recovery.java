package pumphouse.runtime.server;

import java.util.Optional;
import java.util.function.Consumer;
import pumphouse.engine.Dataflow;
import pumphouse.engine.Output;
import pumphouse.engine.Setup;
import pumphouse.log.Log;

/** Brings an application's state back to its committed position: the newest good snapshot, and then the log. */
record Recovery(Log log, Program program, StoredApplication stored, Consumer<String> notices) {
    /** A feed at or before {@code committed}. The caller takes it the rest of the way, with {@code output} dropping rows. */
    LogFeed start(long committed, Output output) {
        Checkpoints checkpoints = new Checkpoints(log, stored.generation());
        Setup setup = program.setup(stored);
        boolean lostOne = false;
        for (Checkpoints.Entry entry : checkpoints.newestFirst()) {
            // A restored backup can hold a snapshot from after its log.
            boolean ahead = entry.position() > committed;
            Optional<Dataflow> restored = ahead
                    ? Optional.empty()
                    : checkpoints.load(entry, program).flatMap(state -> restore(setup, output, state));
            if (restored.isPresent()) {
                return new LogFeed(log, program, stored, restored.get(), entry.position());
            }
            if (!ahead) {
                lostOne = true;
                notices.accept("The snapshot " + entry.name() + " could not be used, and was removed");
            }
            checkpoints.delete(entry);
        }
        if (lostOne) {
            notices.accept("With no snapshot left, state was rebuilt from the records that the log still holds");
        }
        return new LogFeed(log, program, stored, new Dataflow(program.plan(), setup, output), stored.origin());
    }

    private Optional<Dataflow> restore(Setup setup, Output output, byte[] state) {
        try {
            return Optional.of(Dataflow.restore(program.plan(), setup, output, state));
        } catch (IllegalArgumentException damaged) {
            return Optional.empty();
        }
    }
}
