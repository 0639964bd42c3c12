package pumphouse.cli;

import java.time.InstantSource;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import pumphouse.api.server.Server;

/** A test whose commands talk to a server of its own, on loopback. */
abstract class WithServer extends WithFiles {
    Server server;

    @BeforeEach
    void startServer() {
        server = Server.start(folder.resolve("data"), InstantSource.system());
    }

    @AfterEach
    void stopServer() {
        server.close();
    }

    Invocation command(Object... arguments) {
        return commandWithInput("", arguments);
    }

    Invocation commandWithInput(String input, Object... arguments) {
        return Invocation.withInput(
                input,
                Stream.concat(Stream.of(arguments), Stream.of("--server", server.address()))
                        .toArray());
    }

    /** All that is in a stream, once the applications have caught up. */
    Invocation output(String stream) {
        server.applications()
                .statuses()
                .forEach(status -> server.applications().caughtUp(status.name()).join());
        return command("tail", stream, "--no-follow").exits(0);
    }
}
