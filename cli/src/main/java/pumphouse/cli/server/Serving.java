package pumphouse.cli.server;

import java.io.IOException;
import java.time.InstantSource;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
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

    /** Tells its addresses, and blocks until a signal ends the process, which first runs {@code stop}. */
    static int untilStopped(Server server, Runnable stop, Terminal terminal) {
        // A JVM that a signal stops exits with 128 plus its number, unless it is halted first.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stop.run();
            Runtime.getRuntime().halt(ExitStatus.DONE);
        }));
        terminal.tell("Tables and views are at " + server.postgresAddress());
        terminal.print("Pumphouse is serving at " + server.address());
        new Semaphore(0).acquireUninterruptibly();
        return ExitStatus.DONE;
    }
}
