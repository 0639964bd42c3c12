package pumphouse.cli.server;

import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jline.utils.Signals;
import pumphouse.api.rest.Deployments;
import pumphouse.api.server.Server;
import pumphouse.api.server.Settings;
import pumphouse.api.server.StartException;
import pumphouse.cli.ExitStatus;
import pumphouse.cli.Terminal;
import pumphouse.log.LogException;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.store.StoreException;

/** The life of a server in this process. */
final class Serving {
    private Serving() {}

    /** As {@link Server#start}, with a refusal, of the settings too, that is ready to print. */
    static Server start(Supplier<Settings> settings, Consumer<Deployments> prepare) throws IOException {
        System.getProperties()
                .putIfAbsent("java.util.logging.SimpleFormatter.format", "%1$tFT%1$tT%1$tz %4$s %5$s%6$s%n");
        try {
            return Server.start(settings.get(), InstantSource.system(), prepare);
        } catch (StartException | LogException | StoreException | ApplicationException refusal) {
            throw new IOException(refusal.getMessage(), refusal);
        }
    }

    /** Tells its addresses, blocks until a signal asks the process to end, and then runs {@code stop}. */
    static int untilStopped(Server server, Runnable stop, Terminal terminal) {
        // Left to Java, a signal gives the status 128 plus its number. Halting instead would leave DuckDB's library in
        // the temporary folder.
        Semaphore signalled = new Semaphore(0);
        for (String signal : List.of("INT", "TERM", "HUP")) {
            Signals.register(signal, signalled::release);
        }
        try {
            terminal.tell("Tables and views are at " + server.postgresAddress());
            terminal.print("Pumphouse is serving at " + server.address());
            signalled.acquireUninterruptibly();
        } finally {
            stop.run();
        }
        return ExitStatus.DONE;
    }
}
